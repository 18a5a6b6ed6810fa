package dev.irmill.it.history;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Each kind of change that can be made to a module. */
enum Mutation {
    RENAMING(null, null, null),
    SWAPPED_OPERANDS("", "= (sub|sub nsw|shl|udiv) i32 (\\S+), (\\S+)", "= $1 i32 $3, $2"),
    SWAPPED_TARGETS("", "label (\\S+), label (\\S+)", "label $2, label $1"),
    SWAPPED_INCOMING_VALUES("", "\\[ %\\{l0}, (.*)%\\{r0}", "[ %{l1}, $1%{r1}"),
    OPCODE("", "= (sub nsw|sub|shl|udiv)", "= xor"),
    PREDICATE("", "icmp slt", "icmp ult"),
    CONSTANT("", ", 10$", ", 11"),
    FLAG("", "= icmp", "= icmp samesign"),
    ALIGNMENT("", "align 4", "align 2"),
    NEW_INSTRUCTION("", "^(  %\\{[vlr]\\d+} = .*)", "  %{new} = sub i32 %{b}, %{a}\n$1"),
    DROPPED_INSTRUCTION("", ".*asm sideeffect.*", ""),
    ASSEMBLY_OPTION("", "asm sideeffect", "asm"),
    METADATA("", "i32 0, i32 9", "i32 0, i32 8"),
    ATTRIBUTE("", "‹cold›", "‹hot›"),
    LINKAGE("", "define", "define weak"),
    SECTION("", "› \\{", "› section \".text.odd\" {"),
    TABLE("table", "i32 100", "i32 101"),
    CONSTNESS("table", "constant", "global"),
    VARIABLE_ALIGNMENT("counter", "align 8", "align 16"),
    STRING("unused", "abc", "abd"),
    NEW_VARIABLE("spare", "(.+)", "$1\n@fresh = global i8 3"),
    NEW_STRING("spare", "(.+)", "$1\n@{new} = private unnamed_addr constant [2 x i8] c\"n\\\\00\""),
    DROPPED_VARIABLE("spare", ".+", ""),
    ALIAS("other", "@counter", "@spare"),
    DECLARATION("sink", "nounwind", "willreturn"),
    TRIPLE("target triple", "unknown", "pc"),
    MODULE_ASSEMBLY("module asm", "one", "two"),
    MODULE_FLAG("!llvm.module.flags", "i32 2", "i32 1");

    /**
     * What a comparison must say of it.
     *
     * @param name a pattern for the one item that is listed
     * @param lines the changed lines of its diff, {@linkplain RandomModule#blank blanked}
     */
    record Expected(String name, List<String> lines) {}

    /** Empty for any function. */
    private final String item;

    private final String part;
    private final String replacement;

    Mutation(String item, String part, String replacement) {
        this.item = item;
        this.part = part;
        this.replacement = replacement;
    }

    /** Null if nothing may be listed. */
    Expected applyTo(RandomModule module) {
        if (item == null) {
            return null;
        }
        String name = item.isEmpty() ? module.anyFunction() : item;
        int index = module.anyLine(name, part);
        String before = module.items.get(name).remove(index);
        List<String> after =
                new ArrayList<>(before.replaceFirst(part, replacement).lines().toList());
        module.items.get(name).addAll(index, after);
        List<String> removed = after.remove(before) ? List.of() : List.of(before);
        List<String> lines = new ArrayList<>();
        addLines("-", removed, after, lines);
        addLines("+", after, removed, lines);
        return new Expected(nameOf(name), lines);
    }

    private String nameOf(String changedItem) {
        return switch (this) {
            case STRING, NEW_STRING -> "\\.str\\.\\d";
            case NEW_VARIABLE -> "fresh";
            default -> Pattern.quote(changedItem);
        };
    }

    private static void addLines(String sign, List<String> own, List<String> others, List<String> lines) {
        List<String> shared = others.stream()
                .flatMap(line -> RandomModule.definitionsIn(line).stream())
                .toList();
        for (String line : own) {
            lines.add(sign + RandomModule.blank(line));
            RandomModule.definitionsIn(line).stream()
                    .filter(definition -> !shared.contains(definition))
                    .forEach(definition -> lines.add(sign + definition));
        }
    }
}
