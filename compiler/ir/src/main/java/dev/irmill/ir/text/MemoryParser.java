package dev.irmill.ir.text;

import dev.irmill.ir.Atomicity;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Ordering;
import dev.irmill.ir.RmwOperation;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import java.util.Map;

/** Parses the instructions that allocate or access memory, from after their opcode. */
final class MemoryParser {
    private static final Map<String, Ordering> ORDERINGS = Keyword.spellings(Ordering.values());
    private static final Map<String, RmwOperation> OPERATIONS = Keyword.spellings(RmwOperation.values());

    private final Lexer lexer;
    private final IrModule module;
    private final TypeParser types;
    private final AttributeParser attributes;
    private final ValueParser values;

    MemoryParser(Parsers parsers) {
        this.lexer = parsers.lexer();
        this.module = parsers.module();
        this.types = parsers.types();
        this.attributes = parsers.attributes();
        this.values = parsers.values();
    }

    Instruction parseAlloca() {
        int flags = flag("inalloca", Flags.INALLOCA) | flag("swifterror", Flags.SWIFTERROR);
        Type held = types.parse();
        Value count = module.types().i32().constant(1);
        long alignment = 0;

        boolean more = lexer.acceptOperandComma();
        if (more && !lexer.at("align") && !lexer.at("addrspace")) {
            count = values.parseTyped();
            more = lexer.acceptOperandComma();
        }
        if (more && lexer.accept("align")) {
            alignment = attributes.parseAlignment();
            more = lexer.acceptOperandComma();
        }
        if (more && !lexer.at("addrspace")) {
            throw lexer.expected("'align' or 'addrspace'");
        }
        int space = more ? types.parseAddressSpace(0).addressSpace() : 0;
        if (alignment == 0) {
            alignment = module.layout().preferredAlignment(sized(held));
        }
        return flagged(Instructions.alloca(held, count, alignment, space), flags);
    }

    Instruction parseLoad() {
        boolean atomic = lexer.accept("atomic");
        int flags = flag("volatile", Flags.VOLATILE);
        Type type = values.parseSourceType("load");
        return finishAccess(Instructions.load(type, values.parseTyped(), 1), atomic, flags);
    }

    Instruction parseStore() {
        boolean atomic = lexer.accept("atomic");
        int flags = flag("volatile", Flags.VOLATILE);
        Value value = values.parseTyped();
        lexer.expect(Token.COMMA);
        return finishAccess(Instructions.store(value, values.parseTyped(), 1), atomic, flags);
    }

    private Instruction finishAccess(Instruction access, boolean atomic, int flags) {
        if (atomic) {
            access.setAtomicity(parseAtomicity());
        }
        long alignment = parseAlignment();
        if (alignment == 0 && atomic) {
            throw CompileException.invalid("an atomic " + access.opcode().keyword() + " needs an alignment");
        }
        access.setAlignment(alignment != 0 ? alignment : module.layout().abiAlignment(sized(access.accessType())));
        return flagged(access, flags);
    }

    Instruction parseFence() {
        return Instructions.fence(module.types(), parseAtomicity());
    }

    Instruction parseCmpxchg() {
        int flags = flag("weak", Flags.WEAK) | flag("volatile", Flags.VOLATILE);
        Value pointer = values.parseTyped();
        lexer.expect(Token.COMMA);
        Value expected = values.parseTyped();
        lexer.expect(Token.COMMA);
        Value desired = values.parseTyped();
        Atomicity success = parseAtomicity();
        Atomicity how = new Atomicity(success.ordering(), parseOrdering(), success.scope(), RmwOperation.XCHG);
        return flagged(Instructions.cmpxchg(pointer, expected, desired, parseAtomicAlignment(expected), how), flags);
    }

    Instruction parseAtomicRmw() {
        int flags = flag("volatile", Flags.VOLATILE);
        RmwOperation operation = lexer.acceptOneOf(OPERATIONS);
        if (operation == null) {
            throw lexer.expected("an operation of atomicrmw");
        }
        Value pointer = values.parseTyped();
        lexer.expect(Token.COMMA);
        Value value = values.parseTyped();
        Atomicity plain = parseAtomicity();
        Atomicity how = new Atomicity(plain.ordering(), Ordering.NOT_ATOMIC, plain.scope(), operation);
        return flagged(Instructions.atomicRmw(pointer, value, parseAtomicAlignment(value), how), flags);
    }

    private Atomicity parseAtomicity() {
        String scope = "";
        if (lexer.accept("syncscope")) {
            lexer.expect(Token.OPEN_PAREN);
            scope = lexer.takeString();
            lexer.expect(Token.CLOSE_PAREN);
        }
        return Atomicity.of(parseOrdering(), scope);
    }

    private Ordering parseOrdering() {
        Ordering ordering = lexer.at("not_atomic") ? null : lexer.acceptOneOf(ORDERINGS);
        if (ordering == null) {
            throw lexer.expected("a memory ordering");
        }
        return ordering;
    }

    /** Returns 0 if none is written. */
    private long parseAlignment() {
        if (!lexer.acceptOperandComma()) {
            return 0;
        }
        lexer.expect("align");
        return attributes.parseAlignment();
    }

    private long parseAtomicAlignment(Value value) {
        long alignment = parseAlignment();
        return alignment != 0 ? alignment : Long.highestOneBit(module.layout().storeSize(sized(value.type())) | 1);
    }

    private Type sized(Type type) {
        if (!types.checked(type).isSized()) {
            throw CompileException.invalid(type + " has no size, so it cannot be in memory");
        }
        return type;
    }

    private int flag(String keyword, int bit) {
        return lexer.accept(keyword) ? bit : 0;
    }

    private static Instruction flagged(Instruction instruction, int flags) {
        instruction.setFlags(flags);
        return instruction;
    }
}
