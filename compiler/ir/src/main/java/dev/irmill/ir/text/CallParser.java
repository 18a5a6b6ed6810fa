package dev.irmill.ir.text;

import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.Attributes;
import dev.irmill.ir.Block;
import dev.irmill.ir.CallSite;
import dev.irmill.ir.FunctionType;
import dev.irmill.ir.InlineAsm;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.MetadataValue;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.PointerType;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.ir.schema.TypeRules;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Parses {@code call}, {@code invoke} and {@code callbr}. Calls that are written alike share one {@link CallSite},
 * which gets its function attributes at the end of the file, where their groups are.
 */
final class CallParser {
    /** All that a call says beside its operands, as a list of objects that are compared by identity. */
    private static final class Signature {
        Object[] parts = new Object[16];
        int size;
        int hash;

        void add(Object part) {
            if (size == parts.length) {
                parts = Arrays.copyOf(parts, size * 2);
            }
            parts[size++] = part;
            hash = hash * 31 + part.hashCode();
        }

        Signature copy() {
            Signature copy = new Signature();
            copy.parts = Arrays.copyOf(parts, size);
            copy.size = size;
            copy.hash = hash;
            return copy;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Signature that && Arrays.equals(parts, 0, size, that.parts, 0, that.size);
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }

    /** A site that lacks its function attributes, and the calls that will need the whole of it. */
    private record Pending(CallSite site, AttributeChain functionAttributes, List<Instruction> calls) {}

    private static final Block[] NO_BLOCKS = {};

    private final Lexer lexer;
    private final IrModule module;
    private final TypeRules rules;
    private final TypeParser types;
    private final AttributeParser attributes;
    private final ValueParser values;
    private final MetadataParser metadata;
    private final GlobalScope globals;
    private final Map<Signature, Pending> sites = new LinkedHashMap<>();
    private final Signature signature = new Signature();
    private final List<Value> operands = new ArrayList<>();
    private final List<AttributeChain> argumentAttributes = new ArrayList<>();

    CallParser(Parsers parsers) {
        this.lexer = parsers.lexer();
        this.module = parsers.module();
        this.rules = parsers.rules();
        this.types = parsers.types();
        this.attributes = parsers.attributes();
        this.values = parsers.values();
        this.metadata = parsers.metadata();
        this.globals = parsers.globals();
    }

    /** Parses what follows the opcode and the flags. */
    Instruction parse(Opcode opcode) {
        int convention = attributes.parseConvention();
        AttributeChain resultAttributes = attributes.parseOfValue();
        PointerType calleeType = types.parseAddressSpace(module.layout().programAddressSpace());
        Type written = types.parseResult();
        Value callee = parseCallee(calleeType, written);
        signature.size = 0;
        signature.hash = 0;
        operands.clear();
        argumentAttributes.clear();
        parseArguments();
        AttributeChain functionAttributes = attributes.parseWithGroups();
        List<CallSite.Bundle> bundles = lexer.at(Token.OPEN_BRACKET) ? parseBundles() : List.of();
        signature.add(written);
        signature.add(convention);
        signature.add(resultAttributes);
        signature.add(functionAttributes);
        signature.add(bundles);
        Pending pending = sites.get(signature);
        if (pending == null) {
            CallSite site = new CallSite(typeOfCall(written), convention, attributesOfCall(resultAttributes), bundles);
            pending = new Pending(site, functionAttributes, new ArrayList<>());
            sites.put(signature.copy(), pending);
        }
        Instruction call = Instructions.call(opcode, pending.site(), callee, operands, parseSuccessors(opcode));
        if (!functionAttributes.isEmpty()) {
            pending.calls().add(call);
        }
        return call;
    }

    private Value parseCallee(PointerType type, Type written) {
        if (lexer.at(Token.GLOBAL)) {
            int start = lexer.start;
            return globals.use(lexer.take(Token.GLOBAL), type, start, true);
        }
        if (!lexer.accept("asm")) {
            return values.parse(type);
        }
        Set<InlineAsm.Option> options = EnumSet.noneOf(InlineAsm.Option.class);
        for (InlineAsm.Option option : InlineAsm.Option.values()) {
            if (lexer.accept(Keyword.spell(option))) {
                options.add(option);
            }
        }
        String text = lexer.takeString();
        lexer.expect(Token.COMMA);
        return new InlineAsm(written.types().ptr(), text, lexer.takeString(), options);
    }

    private void parseArguments() {
        lexer.expect(Token.OPEN_PAREN);
        if (!lexer.at(Token.CLOSE_PAREN)) {
            do {
                if (lexer.accept("...")) {
                    break; // a musttail call hands on its caller's variable arguments
                }
                Type type = types.parse();
                AttributeChain chain = attributes.parseOfValue();
                operands.add(parseOperand(type));
                argumentAttributes.add(chain);
                signature.add(type);
                signature.add(chain);
            } while (lexer.accept(Token.COMMA));
        }
        lexer.expect(Token.CLOSE_PAREN);
    }

    /** Parses a value where metadata may stand too. */
    Value parseOperand(Type type) {
        if (type.kind() == Type.Kind.METADATA) {
            return new MetadataValue(module.types(), metadata.parseOperand());
        }
        return values.parse(type);
    }

    private List<CallSite.Bundle> parseBundles() {
        List<CallSite.Bundle> bundles = new ArrayList<>();
        lexer.expect(Token.OPEN_BRACKET);
        do {
            String tag = lexer.takeString();
            int first = operands.size();
            lexer.expect(Token.OPEN_PAREN);
            if (!lexer.at(Token.CLOSE_PAREN)) {
                do {
                    operands.add(parseOperand(types.parse()));
                } while (lexer.accept(Token.COMMA));
            }
            lexer.expect(Token.CLOSE_PAREN);
            bundles.add(new CallSite.Bundle(tag, operands.size() - first));
        } while (lexer.accept(Token.COMMA));
        lexer.expect(Token.CLOSE_BRACKET);
        return List.copyOf(bundles);
    }

    private Block[] parseSuccessors(Opcode opcode) {
        if (opcode == Opcode.CALL) {
            return NO_BLOCKS;
        }
        List<Block> successors = new ArrayList<>();
        lexer.expect("to");
        successors.add(values.parseLabel());
        if (opcode == Opcode.INVOKE) {
            lexer.expect("unwind");
            successors.add(values.parseLabel());
        } else {
            values.parseLabels(successors);
        }
        return successors.toArray(NO_BLOCKS);
    }

    /** What is written is the whole function type, or only its result. */
    private FunctionType typeOfCall(Type written) {
        if (written instanceof FunctionType whole) {
            return whole;
        }
        List<Type> parameters = new ArrayList<>();
        for (int i = 0; i < argumentAttributes.size(); i++) {
            parameters.add(operands.get(i).type());
        }
        return rules.function(written, parameters, false);
    }

    private Attributes attributesOfCall(AttributeChain result) {
        List<AttributeSet> parameters = new ArrayList<>();
        for (AttributeChain chain : argumentAttributes) {
            parameters.add(chain.valueSet());
        }
        return new Attributes(AttributeSet.EMPTY, result.valueSet(), parameters);
    }

    void finish() {
        for (Pending pending : sites.values()) {
            AttributeSet function = attributes.resolve(pending.functionAttributes());
            CallSite site =
                    pending.site().withAttributes(pending.site().attributes().withFunction(function));
            for (Instruction call : pending.calls()) {
                call.setCallSite(site);
            }
        }
    }
}
