package dev.irmill.ir.text;

import dev.irmill.ir.ArrayType;
import dev.irmill.ir.Block;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.Constant;
import dev.irmill.ir.DebugRecord;
import dev.irmill.ir.Flags;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.Job;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.Type;
import dev.irmill.ir.Types;
import dev.irmill.ir.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** Parses functions' bodies. It checks what it must to build an instruction, and leaves the rest to the verifier. */
final class BodyParser {
    private static final Value[] NO_VALUES = {};
    private static final Block[] NO_BLOCKS = {};

    private final Lexer lexer;
    private final Types table;
    private final TypeParser types;
    private final ValueParser values;
    private final MetadataParser metadata;
    private final LocalScope locals;
    private final CallParser calls;
    private final MemoryParser memory;
    private final SourceMap positions;
    private final Job job;

    // The operands and targets of the instruction that is being parsed, where their number varies.
    private final List<Value> operands = new ArrayList<>();
    private final List<Block> targets = new ArrayList<>();

    BodyParser(Parsers parsers, SourceMap positions, Job job) {
        this.lexer = parsers.lexer();
        this.table = parsers.module().types();
        this.types = parsers.types();
        this.values = parsers.values();
        this.metadata = parsers.metadata();
        this.locals = parsers.locals();
        this.calls = new CallParser(parsers);
        this.memory = new MemoryParser(parsers);
        this.positions = positions;
        this.job = job;
    }

    /** Parses from brace to brace. The function's scope is open, with its arguments in it. */
    void parseBody() {
        lexer.expect(Token.OPEN_BRACE);
        do {
            parseBlock();
        } while (!lexer.at(Token.CLOSE_BRACE) && !lexer.at("uselistorder"));
        while (lexer.accept("uselistorder")) {
            if (lexer.at("label")) {
                values.parseLabel();
            } else {
                values.parseTyped();
            }
            skipUseListOrder();
        }
        lexer.expect(Token.CLOSE_BRACE);
    }

    /** Values here have no list of uses, so its order means nothing. */
    void skipUseListOrder() {
        lexer.expect(Token.COMMA);
        int start = lexer.start;
        lexer.expect(Token.OPEN_BRACE);
        List<Long> order = new ArrayList<>();
        do {
            order.add(lexer.takeUnsigned(Integer.SIZE));
        } while (lexer.accept(Token.COMMA));
        lexer.expect(Token.CLOSE_BRACE);
        Set<Long> sorted = new TreeSet<>(order);
        if (sorted.size() != order.size()
                || Collections.max(sorted) >= order.size()
                || order.equals(List.copyOf(sorted))) {
            throw lexer.error(start, "a use-list order must be a permutation that changes the order");
        }
    }

    private void parseBlock() {
        int labelStart = lexer.start;
        Block block = locals.defineBlock(lexer.at(Token.LABEL) ? lexer.take(Token.LABEL) : Word.NONE, labelStart);
        if (block.id() % 1024 == 0) {
            job.poll();
        }
        Instruction instruction;
        do {
            List<DebugRecord> records = lexer.at(Token.DEBUG_RECORD) ? parseRecords() : List.of();
            instruction = parseLine(block);
            instruction.setDebugRecords(records);
        } while (!instruction.isTerminator());
    }

    private List<DebugRecord> parseRecords() {
        List<DebugRecord> records = new ArrayList<>();
        while (lexer.at(Token.DEBUG_RECORD)) {
            records.add(metadata.parseRecord());
        }
        return List.copyOf(records);
    }

    private Instruction parseLine(Block block) {
        int start = lexer.start;
        Word name = null;
        if (lexer.at(Token.LOCAL)) {
            name = lexer.take(Token.LOCAL);
            lexer.expect(Token.EQUALS);
        }
        Instruction instruction;
        try {
            instruction = parseInstruction();
        } catch (CompileException failure) {
            throw lexer.located(start, failure);
        }
        while (lexer.accept(Token.COMMA)) {
            metadata.parseAttachment(instruction);
        }
        block.append(instruction);
        positions.addInstruction(start);
        if (!instruction.type().isVoid()) {
            locals.define(name == null ? Word.NONE : name, instruction, start);
        } else if (name != null) {
            throw lexer.error(start, "an instruction with no result cannot have a name");
        }
        return instruction;
    }

    private Instruction parseInstruction() {
        int tailKind = lexer.keyword.opcode == null ? parseTailKind() : 0;
        Opcode opcode = Objects.requireNonNull(lexer.keyword.opcode);
        lexer.advance();
        int flags = tailKind | values.parseFlags();
        Instruction instruction = switch (opcode) {
            case LOAD -> memory.parseLoad();
            case STORE -> memory.parseStore();
            case ALLOCA -> memory.parseAlloca();
            case FENCE -> memory.parseFence();
            case CMPXCHG -> memory.parseCmpxchg();
            case ATOMIC_RMW -> memory.parseAtomicRmw();
            case CALL, INVOKE, CALL_BR -> calls.parse(opcode);
            case GEP -> parseGep();
            case BR -> parseBranch();
            case PHI -> parsePhi();
            case ICMP, FCMP -> {
                Predicate predicate = values.parsePredicate(opcode);
                Value left = values.parseTyped();
                yield Instructions.compare(predicate, left, parseSecond(left));
            }
            default -> opcode.isBinary() || opcode.isCast() ? parseArithmetic(opcode) : parseRarer(opcode);
        };
        instruction.addFlags(flags);
        return instruction;
    }

    /** Parses what can stand before {@code call}. */
    private int parseTailKind() {
        int kind = switch (lexer.at(Token.WORD) ? lexer.word.text : "") {
            case "tail" -> Flags.TAIL;
            case "musttail" -> Flags.MUST_TAIL;
            case "notail" -> Flags.NO_TAIL;
            default -> {
                boolean blockEnds = lexer.at(Token.LABEL) || lexer.at(Token.CLOSE_BRACE);
                throw lexer.expected(blockEnds ? "the block's terminator, such as 'ret' or 'br'" : "an instruction");
            }
        };
        lexer.advance();
        if (!lexer.at("call")) {
            throw lexer.expected("'call'");
        }
        return kind;
    }

    private Value parseSecond(Value first) {
        lexer.expect(Token.COMMA);
        return values.parse(first.type());
    }

    private Value parseNext() {
        lexer.expect(Token.COMMA);
        return values.parseTyped();
    }

    private Instruction parseArithmetic(Opcode opcode) {
        Value first = values.parseTyped();
        if (opcode.isBinary()) {
            return Instructions.binary(opcode, first, parseSecond(first), 0);
        }
        lexer.expect("to");
        return Instructions.cast(opcode, first, types.parse());
    }

    private Instruction parseGep() {
        Type source = values.parseSourceType("getelementptr");
        operands.clear();
        do {
            operands.add(values.parseTyped());
        } while (lexer.acceptOperandComma());
        return Instructions.gep(source, 0, operands.toArray(NO_VALUES));
    }

    private Instruction parseBranch() {
        if (lexer.at("label")) {
            return Instructions.br(table, values.parseLabel());
        }
        Value condition = values.parseTyped();
        lexer.expect(Token.COMMA);
        Block ifTrue = values.parseLabel();
        lexer.expect(Token.COMMA);
        return Instructions.condBr(condition, ifTrue, values.parseLabel());
    }

    private Instruction parsePhi() {
        Type type = types.parse();
        if (!lexer.at(Token.OPEN_BRACKET)) {
            return Instructions.phi(type);
        }
        startLists();
        do {
            lexer.expect(Token.OPEN_BRACKET);
            operands.add(values.parse(type));
            lexer.expect(Token.COMMA);
            targets.add(values.parseBlock());
            lexer.expect(Token.CLOSE_BRACKET);
        } while (lexer.acceptOperandComma());
        return fromLists(Opcode.PHI, type);
    }

    private void startLists() {
        operands.clear();
        targets.clear();
    }

    private Instruction fromLists(Opcode opcode, Type type) {
        return Instructions.of(opcode, type, operands.toArray(NO_VALUES), targets.toArray(NO_BLOCKS));
    }

    private Instruction parseRarer(Opcode opcode) {
        startLists();
        return switch (opcode) {
            case RET -> {
                Type type = types.parseResult();
                yield type.isVoid() ? Instructions.retVoid(table) : Instructions.ret(values.parse(type));
            }
            case SWITCH -> parseSwitch();
            case INDIRECT_BR -> {
                operands.add(values.parseTyped());
                lexer.expect(Token.COMMA);
                values.parseLabels(targets);
                yield fromLists(opcode, table.voidType());
            }
            case UNREACHABLE -> Instructions.unreachable(table);
            case FNEG, FREEZE -> Instructions.unary(opcode, values.parseTyped());
            case SELECT -> Instructions.select(values.parseTyped(), parseNext(), parseNext());
            case EXTRACT_ELEMENT -> Instructions.extractElement(values.parseTyped(), parseNext());
            case INSERT_ELEMENT -> Instructions.insertElement(values.parseTyped(), parseNext(), parseNext());
            case SHUFFLE_VECTOR -> {
                Value first = values.parseTyped();
                Value second = parseNext();
                lexer.expect(Token.COMMA);
                yield Instructions.shuffle(first, second, values.parseTypedConstant());
            }
            case EXTRACT_VALUE -> {
                Value aggregate = values.parseTyped();
                yield Instructions.extractValue(aggregate, parseIndices(aggregate.type()));
            }
            case INSERT_VALUE -> {
                Value aggregate = values.parseTyped();
                yield Instructions.insertValue(aggregate, parseNext(), parseIndices(aggregate.type()));
            }
            case VA_ARG -> {
                operands.add(values.parseTyped());
                lexer.expect(Token.COMMA);
                yield fromLists(opcode, types.parse());
            }
            default -> parseExceptionHandling(opcode);
        };
    }

    private Instruction parseSwitch() {
        operands.add(values.parseTyped());
        lexer.expect(Token.COMMA);
        targets.add(values.parseLabel());
        lexer.expect(Token.OPEN_BRACKET);
        while (!lexer.accept(Token.CLOSE_BRACKET)) {
            operands.add(values.parseTypedConstant());
            lexer.expect(Token.COMMA);
            targets.add(values.parseLabel());
        }
        return fromLists(Opcode.SWITCH, table.voidType());
    }

    private List<Integer> parseIndices(Type aggregate) {
        List<Integer> indices = new ArrayList<>();
        Type type = aggregate;
        lexer.expect(Token.COMMA);
        do {
            int start = lexer.start;
            long index = lexer.takeUnsigned(Integer.SIZE - 1);
            if (!type.isAggregate() || Long.compareUnsigned(index, type.elementCount()) >= 0) {
                throw lexer.error(start, type + " has no element " + index);
            }
            type = type.elementAt(index);
            indices.add((int) index);
        } while (lexer.acceptOperandComma());
        return indices;
    }

    private Instruction parseExceptionHandling(Opcode opcode) {
        switch (opcode) {
            case LANDING_PAD -> {
                return parseLandingPad();
            }
            case CATCH_SWITCH -> {
                return parseCatchSwitch();
            }
            case CATCH_PAD, CLEANUP_PAD -> {
                return parseFuncletPad(opcode);
            }
            case RESUME -> operands.add(values.parseTyped());
            case CATCH_RET -> {
                parsePadAfter("from");
                lexer.expect("to");
                targets.add(values.parseLabel());
            }
            case CLEANUP_RET -> {
                parsePadAfter("from");
                parseUnwindTarget();
            }
            default -> throw CompileException.invalid("'" + opcode.keyword() + "' is not an instruction");
        }
        return fromLists(opcode, table.voidType());
    }

    private Instruction parseLandingPad() {
        Type type = types.parse();
        boolean cleanup = lexer.accept("cleanup");
        while (lexer.at("catch") || lexer.at("filter")) {
            int start = lexer.start;
            boolean filter = lexer.take(Token.WORD).text.equals("filter");
            Constant clause = values.parseTypedConstant();
            if (filter != clause.type() instanceof ArrayType) {
                throw lexer.error(start, "a filter clause holds an array, and a catch clause does not");
            }
            operands.add(clause);
        }
        Instruction pad = fromLists(Opcode.LANDING_PAD, type);
        pad.setFlags(cleanup ? Flags.CLEANUP : 0);
        return pad;
    }

    private Instruction parseCatchSwitch() {
        parsePadAfter("within");
        values.parseLabels(targets);
        boolean unwindsToBlock = parseUnwindTarget();
        Instruction dispatch = fromLists(Opcode.CATCH_SWITCH, table.token());
        dispatch.setFlags(unwindsToBlock ? Flags.HAS_UNWIND_BLOCK : 0);
        return dispatch;
    }

    private Instruction parseFuncletPad(Opcode opcode) {
        parsePadAfter("within");
        lexer.expect(Token.OPEN_BRACKET);
        if (!lexer.at(Token.CLOSE_BRACKET)) {
            do {
                operands.add(calls.parseOperand(types.parse()));
            } while (lexer.accept(Token.COMMA));
        }
        lexer.expect(Token.CLOSE_BRACKET);
        return fromLists(opcode, table.token());
    }

    private void parsePadAfter(String keyword) {
        lexer.expect(keyword);
        operands.add(values.parse(table.token()));
    }

    /** Returns whether the target is a block, rather than the caller. */
    private boolean parseUnwindTarget() {
        lexer.expect("unwind");
        if (lexer.accept("to")) {
            lexer.expect("caller");
            return false;
        }
        targets.add(values.parseLabel());
        return true;
    }

    void finish() {
        calls.finish();
    }
}
