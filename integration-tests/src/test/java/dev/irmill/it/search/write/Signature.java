package dev.irmill.it.search.write;

import dev.irmill.ir.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * How a generated function is called. Before its values it takes two pointers, which may overlap, and how much deeper it
 * may call itself.
 *
 * @param convention empty, or a word with a space behind it
 * @param promise the attributes of the first pointer
 */
record Signature(String name, String convention, String promise, Type result, List<Parameter> parameters) {
    private static final String EXCLUSIVE = "noalias";

    /** @param attribute {@code byval} for a value that is passed in memory, an extension, or nothing */
    record Parameter(Type type, String attribute) {
        boolean isInMemory() {
            return attribute.equals("byval");
        }

        String spell(String name, Palette palette) {
            if (!isInMemory()) {
                return type + " " + attribute + " " + name;
            }
            Type pointer = palette.types.pointer(palette.stackSpace);
            return "%s byval(%s) align %d %s".formatted(pointer, type, palette.layout.abiAlignment(type), name);
        }
    }

    static Signature draw(String name, Palette palette) {
        Dice dice = palette.dice;
        List<Parameter> parameters = Stream.generate(() -> parameter(palette))
                .limit(dice.number(1, 2, 2, 3, 4, 9))
                .toList();
        String convention = dice.oneIn(5) ? "fastcc " : "";
        if (!palette.isKernel && dice.oneIn(10)) {
            convention = dice.word("coldcc preserve_mostcc preserve_allcc") + " ";
        }
        String promise =
                dice.pick(List.of("", "", "noundef nonnull", "dereferenceable(" + Areas.REACH + ")", EXCLUSIVE));
        Type result = dice.oneIn(8) ? palette.types.voidType() : palette.any();
        return new Signature(name, convention, promise, result, parameters);
    }

    /** Whether nothing else may reach the memory behind the first pointer. */
    boolean wantsOwnMemory() {
        return promise.equals(EXCLUSIVE);
    }

    private static Parameter parameter(Palette palette) {
        Type type = palette.any();
        if (palette.dice.oneIn(type.isAggregate() ? 2 : 12)) {
            return new Parameter(type, "byval");
        }
        boolean narrow = type.isInt() && type.scalarBits() < Integer.SIZE;
        return new Parameter(type, narrow && palette.dice.oneIn(2) ? palette.dice.word("zeroext signext") : "");
    }

    /** What follows {@code define} or {@code call}, with these values for all its parameters. */
    String spell(String callee, List<String> values, Palette palette) {
        List<String> spelled = new ArrayList<>();
        spelled.add(palette.pointer + " " + promise + " " + values.get(0));
        spelled.add(palette.pointer + " " + values.get(1));
        spelled.add("i32 " + values.get(2));
        for (Parameter parameter : parameters) {
            spelled.add(parameter.spell(values.get(spelled.size()), palette));
        }
        return convention + result + " " + callee + "(" + Code.listed(spelled) + ")";
    }
}
