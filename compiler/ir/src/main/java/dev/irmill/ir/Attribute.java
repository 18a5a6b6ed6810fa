package dev.irmill.ir;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One attribute of any kind, known to the compiler or not.
 *
 * @param name the keyword, or the key of a string attribute
 * @param quoted whether it is a string attribute, such as {@code "target-cpu"="x86-64"}
 * @param argument a string attribute's value, or a keyword's argument as LLVM 22 prints it, without the outer
 *     parentheses: {@code 8} for {@code align 8}, {@code argmem: read} for {@code memory(argmem: read)}; else empty
 * @param type the argument of {@code byval}, {@code sret} and their like
 */
public record Attribute(
        String name,
        boolean quoted,
        String argument,
        @Nullable Type type) {
    // Written out, since a reader compares attributes often, and mostly before the JIT has seen to generated methods.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Attribute that
                && name.equals(that.name)
                && argument.equals(that.argument)
                && quoted == that.quoted
                && type == that.type;
    }

    @Override
    public int hashCode() {
        return (name.hashCode() * 31 + argument.hashCode()) * 31 + Objects.hashCode(type);
    }

    public static Attribute of(Attr keyword) {
        return of(keyword, "");
    }

    public static Attribute of(Attr keyword, String argument) {
        return new Attribute(keyword.keyword(), false, argument, null);
    }

    public static Attribute string(String key, String value) {
        return new Attribute(key, true, value, null);
    }
}
