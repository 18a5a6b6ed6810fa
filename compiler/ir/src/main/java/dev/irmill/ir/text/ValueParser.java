package dev.irmill.ir.text;

import dev.irmill.ir.ArrayType;
import dev.irmill.ir.Block;
import dev.irmill.ir.CompileException;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantExpr;
import dev.irmill.ir.Constants;
import dev.irmill.ir.FloatType;
import dev.irmill.ir.IntType;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Predicate;
import dev.irmill.ir.StructType;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Type;
import dev.irmill.ir.Types;
import dev.irmill.ir.Value;
import dev.irmill.ir.schema.TypeRules;
import dev.irmill.ir.upgrade.ExpressionUpgrades;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Parses operands: names, constants and constant expressions. */
final class ValueParser {
    private final Lexer lexer;
    private final TypeParser types;
    private final LocalScope locals;
    private final GlobalScope globals;
    private final ExpressionUpgrades expressions;

    ValueParser(Lexer lexer, TypeParser types, LocalScope locals, GlobalScope globals, ExpressionUpgrades expressions) {
        this.lexer = lexer;
        this.types = types;
        this.locals = locals;
        this.globals = globals;
        this.expressions = expressions;
    }

    /** Parses a type and a value of it. */
    Value parseTyped() {
        return parse(types.parse());
    }

    Value parse(Type type) {
        if (lexer.token != Token.LOCAL) {
            return parseConstant(type);
        }
        Value value = locals.use(lexer.word, type, lexer.start);
        lexer.advance();
        return value;
    }

    /** Parses {@code label %name}. */
    Block parseLabel() {
        lexer.expect("label");
        return parseBlock();
    }

    /** Parses a list of labels in brackets, and adds them. */
    void parseLabels(List<Block> labels) {
        lexer.expect(Token.OPEN_BRACKET);
        if (!lexer.at(Token.CLOSE_BRACKET)) {
            do {
                labels.add(parseLabel());
            } while (lexer.accept(Token.COMMA));
        }
        lexer.expect(Token.CLOSE_BRACKET);
    }

    Block parseBlock() {
        int start = lexer.start;
        return locals.useBlock(lexer.take(Token.LOCAL), start);
    }

    Constant parseTypedConstant() {
        return parseConstant(types.parse());
    }

    Constant parseConstant(Type type) {
        int start = lexer.start;
        if (lexer.token == Token.INTEGER && lexer.fitsLong && type instanceof IntType integer) {
            Constant number = integer.constant(lexer.number);
            lexer.advance();
            return number;
        }
        if (lexer.token == Token.GLOBAL) {
            return globals.use(lexer.take(Token.GLOBAL), type, start, false);
        }
        lexer.enter("a constant");
        try {
            Constant constant = parseOther(type);
            if (constant.type() != type) {
                throw CompileException.invalid("the constant has type " + constant.type() + ", not " + type);
            }
            return constant;
        } catch (CompileException failure) {
            throw lexer.located(start, failure);
        } finally {
            lexer.leave();
        }
    }

    private Constant parseOther(Type type) {
        if (!TypeRules.isStorable(type) && type.kind() != Type.Kind.TOKEN) {
            throw CompileException.invalid("there are no constants of type " + type);
        }
        if (lexer.atInteger()) {
            require(type.isInt(), "an integer", type);
            return ((IntType) type).constant(lexer.takeBigInteger());
        }
        return switch (lexer.token) {
            case WORD -> lexer.keyword.opcode != null ? parseExpression(type) : parseWord(type);
            case FLOAT -> {
                require(type.isFloat(), "a floating-point number", type);
                Constant number = FloatLiterals.parse(lexer.spelling(), (FloatType) type);
                lexer.advance();
                yield number;
            }
            case OPEN_BRACKET -> {
                require(type instanceof ArrayType, "an array", type);
                lexer.advance();
                Constant array = parseElements(type, Token.CLOSE_BRACKET);
                yield type.elementCount() == 0 ? type.poison() : array;
            }
            case OPEN_BRACE -> parseStruct(type, false);
            case OPEN_ANGLE -> parseAfterAngle(type);
            default -> throw lexer.expected(lexer.at(Token.LOCAL) ? "a constant" : "a value");
        };
    }

    private static void require(boolean holds, String what, Type type) {
        if (!holds) {
            throw CompileException.invalid(what + " cannot be of type " + type);
        }
    }

    private Constant parseWord(Type type) {
        int start = lexer.start;
        Word word = lexer.take(Token.WORD);
        return switch (word.text) {
            case "null" -> {
                require(type.isPointer(), "null", type);
                yield type.zero();
            }
            case "none" -> {
                require(type.kind() == Type.Kind.TOKEN, "none", type);
                yield type.zero();
            }
            case "true" -> type.types().bool(true);
            case "false" -> type.types().bool(false);
            case "zeroinitializer" -> type.zero();
            case "undef" -> type.undef();
            case "poison" -> type.poison();
            case "c" -> Constants.bytes(type.types(), lexer.takeBytes());
            case "splat" -> parseSplat(type);
            case "blockaddress" -> parseBlockAddress(type);
            default -> throw lexer.error(start, "expected a value, found '" + word + "'");
        };
    }

    private Constant parseSplat(Type type) {
        require(type.isVector(), "a splat", type);
        lexer.expect(Token.OPEN_PAREN);
        Constant lane = parseElement(type.scalar());
        lexer.expect(Token.CLOSE_PAREN);
        return Constants.splat(type, lane);
    }

    private Constant parseBlockAddress(Type type) {
        lexer.expect(Token.OPEN_PAREN);
        int start = lexer.start;
        Symbol function = globals.use(lexer.take(Token.GLOBAL), type, start, false);
        lexer.expect(Token.COMMA);
        start = lexer.start;
        Constant address = locals.address(function, lexer.take(Token.LOCAL), start);
        lexer.expect(Token.CLOSE_PAREN);
        return address;
    }

    private Constant parseAfterAngle(Type type) {
        lexer.expect(Token.OPEN_ANGLE);
        if (!lexer.at(Token.OPEN_BRACE)) {
            require(type.isVector() && !type.isScalable(), "a list of lanes", type);
            return parseElements(type, Token.CLOSE_ANGLE);
        }
        Constant struct = parseStruct(type, true);
        lexer.expect(Token.CLOSE_ANGLE);
        return struct;
    }

    private Constant parseStruct(Type type, boolean packed) {
        boolean fits = type instanceof StructType struct && !struct.isOpaque() && struct.isPacked() == packed;
        require(fits, packed ? "a packed struct" : "a struct", type);
        lexer.expect(Token.OPEN_BRACE);
        return parseElements(type, Token.CLOSE_BRACE);
    }

    private Constant parseElements(Type type, Token close) {
        List<Constant> elements = new ArrayList<>();
        if (!lexer.at(close)) {
            do {
                if (elements.size() == type.elementCount()) {
                    throw lexer.error(lexer.start, "too many elements for " + type);
                }
                elements.add(parseElement(type.elementAt(elements.size())));
            } while (lexer.accept(Token.COMMA));
        }
        lexer.expect(close);
        if (elements.size() != type.elementCount()) {
            throw CompileException.invalid("too few elements for " + type);
        }
        return Constants.aggregate(type, elements);
    }

    private Constant parseElement(Type expected) {
        int start = lexer.start;
        Type type = types.parse();
        if (type != expected) {
            throw lexer.error(start, "the element has type " + type + ", not " + expected);
        }
        return parseConstant(type);
    }

    /** Parses the keywords of flags. Whether they suit the operation is for the verifier to say. */
    int parseFlags() {
        int flags = 0;
        while (lexer.keyword.flags != 0) {
            flags |= lexer.keyword.flags;
            lexer.advance();
        }
        return flags;
    }

    Predicate parsePredicate(Opcode opcode) {
        Predicate predicate = opcode == Opcode.ICMP ? lexer.keyword.intPredicate : lexer.keyword.floatPredicate;
        if (predicate == null) {
            throw lexer.expected("a predicate of " + opcode.keyword());
        }
        lexer.advance();
        return predicate;
    }

    /** Parses a constant expression where no type is written before it, as in an alias. */
    Constant parseUntypedExpression(Types table) {
        return parseExpression(table.ptr());
    }

    private Constant parseExpression(Type type) {
        Opcode opcode = Objects.requireNonNull(lexer.keyword.opcode);
        lexer.advance();
        if (opcode == Opcode.DSO_LOCAL_EQUIVALENT || opcode == Opcode.NO_CFI) {
            int start = lexer.start;
            Symbol function = globals.use(lexer.take(Token.GLOBAL), type, start, false);
            return Constants.expression(opcode, type, 0, List.of(function));
        }
        int flags = parseFlags();
        if (opcode == Opcode.GEP) {
            return parseGep(flags);
        }
        Predicate predicate = opcode.isCompare() ? parsePredicate(opcode) : null;
        lexer.expect(Token.OPEN_PAREN);
        List<Constant> operands = new ArrayList<>();
        do {
            operands.add(parseTypedConstant());
        } while (lexer.accept(Token.COMMA));
        Type result = type;
        if (opcode.isCast()) {
            lexer.expect("to");
            result = types.parse();
        }
        lexer.expect(Token.CLOSE_PAREN);
        return expressions.expression(opcode, result, flags, predicate, operands);
    }

    private Constant parseGep(int flags) {
        ConstantExpr.InRange inRange = null;
        if (lexer.accept("inrange")) {
            lexer.expect(Token.OPEN_PAREN);
            long start = lexer.takeSigned();
            lexer.expect(Token.COMMA);
            inRange = new ConstantExpr.InRange(start, lexer.takeSigned());
            lexer.expect(Token.CLOSE_PAREN);
        }
        lexer.expect(Token.OPEN_PAREN);
        Type source = types.checked(parseSourceType("getelementptr"));
        List<Constant> operands = new ArrayList<>();
        do {
            lexer.accept("inrange"); // on an index, before LLVM 19: only a hint, which LLVM drops too
            operands.add(parseTypedConstant());
        } while (lexer.accept(Token.COMMA));
        lexer.expect(Token.CLOSE_PAREN);
        return expressions.gep(source, flags, operands, inRange, types.sawTypedPointer());
    }

    /** Parses the type that a load or a GEP starts with, and the comma after it. */
    Type parseSourceType(String instruction) {
        Type type = types.parse();
        if (type.scalar().isPointer() && (lexer.at(Token.LOCAL) || lexer.at(Token.GLOBAL) || lexer.at(Token.WORD))) {
            String message = "'" + instruction + "' without a type before its pointer is syntax from before LLVM 3.7";
            throw lexer.located(lexer.start, CompileException.unsupported(message));
        }
        lexer.expect(Token.COMMA);
        return type;
    }
}
