package dev.irmill.x86.rules;

import dev.irmill.x86.isa.Condition;
import dev.irmill.x86.isa.Op;
import dev.irmill.x86.isa.Registers;
import dev.irmill.x86.isa.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A rule's result, with all its names resolved. Fields that a kind has no use for are empty.
 *
 * @param slot that of a variable, or the one that keeps a named result; else {@link Template#NO_SLOT}
 * @param number a number itself, the bytes of a constant's lanes, or a physical register
 * @param shape what is written after the colon, unless that refers to the root
 * @param roles the operands of an instruction that have one, such as {@code mask=k}
 */
record Result(
        Kind kind,
        String word,
        int slot,
        long number,
        @Nullable Shape shape,
        Sizing sizing,
        @Nullable Op op,
        @Nullable Condition condition,
        Result[] operands,
        List<Role> roles) {
    private static final Result[] NO_OPERANDS = {};

    /** From {@link #UNSIGNED} on, a kind is written as its name. */
    enum Kind {
        VARIABLE,
        NAMED,
        NUMBER,
        CONSTANT,
        FORMULA,
        BASE,
        LISTED,
        LEFT,
        FLAG,
        CMOV,
        UNSIGNED,
        LANES,
        BARE,
        AT,
        AS,
        THEN,
        FIELDS,
        LEA,
        TIMES,
        COUNT,
        ZEXT,
        SEXT,
        BIT,
        CHOOSE
    }

    /** Where a shape comes from that is not written out. */
    enum Sizing {
        USUAL,
        /** That of the root's result. */
        ROOT,
        /** That of the root's first operand. */
        OWN
    }

    /** The register is that which the role names, or that which is written. */
    record Role(String name, int register, @Nullable Result value) {}

    /** The slots from {@code firstNamed} on are for the result's own names, which are added. */
    static Result of(Term term, List<String> slots, int firstNamed) {
        if (!term.isList()) {
            return leaf(term, slots, firstNamed);
        }
        List<Result> operands = new ArrayList<>();
        List<Role> roles = new ArrayList<>();
        for (Term operand : term.operands()) {
            if (operand.role().isEmpty()) {
                operands.add(of(operand, slots, firstNamed));
            } else if (operand.role().equals("writes")) {
                roles.add(new Role(operand.role(), Registers.named(operand.word()), null));
            } else {
                boolean pins = !List.of("mask", "else", "round").contains(operand.role());
                roles.add(new Role(
                        operand.role(), pins ? Registers.named(operand.role()) : -1, of(operand, slots, firstNamed)));
            }
        }
        int slot = term.name().isEmpty() ? Template.NO_SLOT : slots.size();
        if (slot != Template.NO_SLOT) {
            slots.add(term.name());
        }
        String word = term.word();
        Kind kind = kindOf(word);
        boolean lanes = kind == Kind.LANES;
        long number = lanes ? Integer.parseInt(term.type().substring(1)) / Byte.SIZE : 0;
        Sizing sizing =
                term.type().equals("root") ? Sizing.ROOT : term.type().equals("own") ? Sizing.OWN : Sizing.USUAL;
        boolean conditional = kind == Kind.FLAG || kind == Kind.CMOV;
        return new Result(
                kind,
                word,
                slot,
                kind == Kind.LEFT ? Registers.named(word) : number,
                (lanes || sizing != Sizing.USUAL) ? null : shapeNamed(term.type()),
                sizing,
                kind == Kind.BASE ? Op.valueOf(word) : null,
                conditional ? Condition.valueOf(upper(word.substring(word.indexOf('.') + 1))) : null,
                operands.toArray(NO_OPERANDS),
                List.copyOf(roles));
    }

    /** A mnemonic by itself has no slot. */
    private static Result leaf(Term term, List<String> slots, int firstNamed) {
        int slot = slots.indexOf(term.word());
        Kind kind;
        if (term.isNumber()) {
            kind = Kind.NUMBER;
        } else if (slot < 0) {
            kind = Kind.LISTED;
        } else {
            kind = slot >= firstNamed ? Kind.NAMED : term.isCapital() ? Kind.CONSTANT : Kind.VARIABLE;
        }
        long number = kind == Kind.NUMBER ? term.number() : 0;
        return new Result(kind, term.word(), slot, number, null, Sizing.USUAL, null, null, NO_OPERANDS, List.of());
    }

    private static Kind kindOf(String word) {
        for (Kind kind : Kind.values()) {
            if (kind.compareTo(Kind.UNSIGNED) >= 0 && kind.name().equals(upper(word)) && !word.equals(kind.name())) {
                return kind;
            }
        }
        return switch (word) {
            case "-", "&", "<<", ">>", "min" -> Kind.FORMULA;
            case "rax", "rcx", "rdx", "xmm0" -> Kind.LEFT;
            default -> {
                if (word.startsWith("flag.") || word.startsWith("cmov.")) {
                    yield word.startsWith("flag.") ? Kind.FLAG : Kind.CMOV;
                }
                yield Character.isUpperCase(word.charAt(0)) ? Kind.BASE : Kind.LISTED;
            }
        };
    }

    private static @Nullable Shape shapeNamed(String word) {
        if (word.isEmpty()) {
            return null;
        }
        return word.equals("none") ? Shape.MEMORY : Shape.valueOf(upper(word));
    }

    private static String upper(String word) {
        return word.toUpperCase(Locale.ROOT);
    }
}
