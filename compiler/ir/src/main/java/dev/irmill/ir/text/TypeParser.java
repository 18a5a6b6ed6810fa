package dev.irmill.ir.text;

import dev.irmill.ir.CompileException;
import dev.irmill.ir.FloatFormat;
import dev.irmill.ir.FunctionType;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.PointerType;
import dev.irmill.ir.StructType;
import dev.irmill.ir.Type;
import dev.irmill.ir.Types;
import dev.irmill.ir.schema.TypeRules;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Parses types and their definitions. A typed pointer such as {@code i8*} is read as an opaque one. */
final class TypeParser {
    private final Lexer lexer;
    private final IrModule module;
    private final Types types;
    private final TypeRules rules;

    /** The named types that have been used and not yet defined, each with the offset of its first use. */
    private final Map<Word, Integer> undefined = new LinkedHashMap<>();

    /** Types made from named ones, whose depth only the end of the file settles, each with its offset. */
    private final Map<Type, Integer> unmeasured = new LinkedHashMap<>();

    private boolean sawTypedPointer;

    TypeParser(Lexer lexer, IrModule module, TypeRules rules) {
        this.lexer = lexer;
        this.module = module;
        this.types = module.types();
        this.rules = rules;
    }

    /** Parses any type but {@code void}. */
    Type parse() {
        int start = lexer.start;
        Type type = parseResult();
        if (type.isVoid()) {
            throw lexer.error(start, "only a function's result can be void");
        }
        return type;
    }

    Type parseResult() {
        Type known = lexer.token == Token.WORD ? lexer.word.builtinType : null;
        if (known == null) {
            return parseInFull();
        }
        lexer.advance();
        return atSuffix() ? parseSuffixes(known) : known;
    }

    private boolean atSuffix() {
        return lexer.token == Token.STAR || lexer.token == Token.OPEN_PAREN || lexer.at("addrspace");
    }

    private Type parseInFull() {
        int start = lexer.start;
        lexer.enter("a type");
        try {
            return parseSuffixes(parsePrimary());
        } catch (CompileException failure) {
            throw lexer.located(start, failure);
        } finally {
            lexer.leave();
        }
    }

    private Type parsePrimary() {
        int start = lexer.start;
        return switch (lexer.token) {
            case WORD -> parseWord();
            case LOCAL -> named(lexer.take(Token.LOCAL), start);
            case OPEN_BRACE -> measured(rules.struct(parseFields(), false), start);
            case OPEN_BRACKET -> measured(parseArray(), start);
            case OPEN_ANGLE -> {
                lexer.advance();
                yield measured(parseAfterAngle(), start);
            }
            default -> throw lexer.expected("a type");
        };
    }

    private Type measured(Type type, int start) {
        unmeasured.putIfAbsent(type, start);
        return type;
    }

    private Type parseWord() {
        if (lexer.accept("target")) {
            return measured(parseTarget(), lexer.start);
        }
        Type type = builtin(lexer.word.text);
        if (type == null) {
            throw lexer.expected("a type");
        }
        lexer.take(Token.WORD).builtinType = type;
        return type;
    }

    /** Whether a type that has a keyword starts here. */
    boolean atBuiltin() {
        return lexer.at(Token.WORD) && (lexer.word.builtinType != null || builtin(lexer.word.text) != null);
    }

    private @Nullable Type builtin(String word) {
        if (word.length() > 1 && word.charAt(0) == 'i' && Character.isDigit(word.charAt(1))) {
            try {
                return rules.integer(Long.parseLong(word.substring(1)));
            } catch (NumberFormatException malformed) {
                return null;
            }
        }
        for (FloatFormat format : FloatFormat.values()) {
            if (format.keyword().equals(word)) {
                return types.floating(format);
            }
        }
        return switch (word) {
            case "ptr" -> types.ptr();
            case "void" -> types.voidType();
            case "label" -> types.label();
            case "metadata" -> types.metadata();
            case "token" -> types.token();
            case "x86_amx" -> types.x86Amx();
            case "x86_mmx" -> types.vector(types.i64(), 1);
            default -> null;
        };
    }

    private Type named(Word name, int start) {
        Type type = name.namedType;
        if (type == null) {
            type = types.newStruct(name.name());
            name.namedType = type;
            undefined.put(name, start);
        }
        return type;
    }

    private Type parseSuffixes(Type base) {
        Type type = base;
        if (type == types.ptr() && lexer.at("addrspace")) {
            type = parseAddressSpace(0);
        }
        if (type.isPointer() && lexer.at(Token.STAR)) {
            throw lexer.error(lexer.start, "'ptr*' is not a type: write 'ptr'");
        }
        while (atSuffix()) {
            if (lexer.at(Token.OPEN_PAREN)) {
                type = measured(parseFunction(type), lexer.start);
            } else if (!TypeRules.isStorable(type) && !(type instanceof FunctionType)) {
                throw lexer.error(lexer.start, "there are no pointers to " + type + ": write 'ptr'");
            } else {
                type = parseAddressSpace(0);
                lexer.expect(Token.STAR);
                sawTypedPointer = true;
            }
        }
        return type;
    }

    /** Parses {@code addrspace(N)} if it is there, and returns the pointer type of that space or of the default. */
    PointerType parseAddressSpace(int otherwise) {
        if (!lexer.accept("addrspace")) {
            return types.pointer(otherwise);
        }
        lexer.expect(Token.OPEN_PAREN);
        int start = lexer.start;
        long space = !lexer.at(Token.STRING)
                ? lexer.takeUnsigned(24)
                : switch (lexer.takeString()) {
                    case "A" -> module.layout().allocaAddressSpace();
                    case "G" -> module.layout().globalsAddressSpace();
                    case "P" -> module.layout().programAddressSpace();
                    default -> throw lexer.error(start, "a symbolic address space is \"A\", \"G\" or \"P\"");
                };
        lexer.expect(Token.CLOSE_PAREN);
        return rules.pointer(space);
    }

    private Type parseFunction(Type result) {
        lexer.enter("a type");
        lexer.expect(Token.OPEN_PAREN);
        List<Type> parameters = new ArrayList<>();
        boolean varArgs = false;
        if (!lexer.at(Token.CLOSE_PAREN)) {
            do {
                varArgs = lexer.accept("...");
                if (!varArgs) {
                    parameters.add(parse());
                }
            } while (!varArgs && lexer.accept(Token.COMMA));
        }
        lexer.expect(Token.CLOSE_PAREN);
        lexer.leave();
        return rules.function(result, parameters, varArgs);
    }

    private Type parseArray() {
        lexer.expect(Token.OPEN_BRACKET);
        long length = lexer.takeUnsigned(Long.SIZE);
        lexer.expect("x");
        Type element = parse();
        lexer.expect(Token.CLOSE_BRACKET);
        return rules.array(element, length);
    }

    /** A packed struct or a vector. */
    private Type parseAfterAngle() {
        Type type;
        if (lexer.at(Token.OPEN_BRACE)) {
            type = rules.struct(parseFields(), true);
        } else {
            boolean scalable = lexer.accept("vscale");
            if (scalable) {
                lexer.expect("x");
            }
            long length = lexer.takeUnsigned(Long.SIZE);
            lexer.expect("x");
            type = rules.vector(parse(), length, scalable);
        }
        lexer.expect(Token.CLOSE_ANGLE);
        return type;
    }

    private List<Type> parseFields() {
        lexer.expect(Token.OPEN_BRACE);
        List<Type> fields = new ArrayList<>();
        if (!lexer.at(Token.CLOSE_BRACE)) {
            do {
                fields.add(parse());
            } while (lexer.accept(Token.COMMA));
        }
        lexer.expect(Token.CLOSE_BRACE);
        return fields;
    }

    private Type parseTarget() {
        lexer.expect(Token.OPEN_PAREN);
        String name = lexer.takeString();
        List<Type> typeParameters = new ArrayList<>();
        List<Integer> intParameters = new ArrayList<>();
        while (lexer.accept(Token.COMMA)) {
            if (lexer.at(Token.INTEGER) || !intParameters.isEmpty()) {
                intParameters.add((int) lexer.takeUnsigned(Integer.SIZE));
            } else {
                typeParameters.add(parseResult());
            }
        }
        lexer.expect(Token.CLOSE_PAREN);
        return types.target(name, typeParameters, intParameters);
    }

    /** Parses {@code %name = type ...}. */
    void parseDefinition() {
        int start = lexer.start;
        Word name = lexer.take(Token.LOCAL);
        lexer.expect(Token.EQUALS);
        lexer.expect("type");
        if (name.namedType != null && !undefined.containsKey(name)) {
            throw lexer.error(start, "the type %" + name + " is defined twice");
        }
        boolean angle = lexer.accept(Token.OPEN_ANGLE);
        if (lexer.at(Token.OPEN_BRACE) || (!angle && lexer.at("opaque"))) {
            StructType struct = (StructType) measured(named(name, start), start);
            undefined.remove(name);
            if (!lexer.accept("opaque")) {
                rules.setBody(struct, parseFields(), angle);
            }
            if (angle) {
                lexer.expect(Token.CLOSE_ANGLE);
            }
            return;
        }
        Type other = angle ? parseAfterAngle() : parse();
        if (name.namedType != null) {
            throw lexer.error(start, "%" + name + " is used before its definition, which only a struct may be");
        }
        rules.checkNesting(other);
        name.namedType = other;
    }

    boolean sawTypedPointer() {
        return sawTypedPointer;
    }

    /** Returns the type, once it is safe to ask for its size or its parts. */
    Type checked(Type type) {
        rules.checkNesting(type);
        return type;
    }

    void finish() {
        undefined.forEach((name, offset) -> {
            throw lexer.error(offset, "the type %" + name + " is not defined");
        });
        unmeasured.forEach((type, offset) -> {
            try {
                rules.checkNesting(type);
            } catch (CompileException failure) {
                throw lexer.located(offset, failure);
            }
        });
    }
}
