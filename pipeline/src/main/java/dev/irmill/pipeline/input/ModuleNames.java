package dev.irmill.pipeline.input;

import dev.irmill.ir.CompileException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/** The rules for a module's name: a relative path with forward slashes, which cannot lead out of a folder. */
public final class ModuleNames {
    /** The name of an uploaded module that came without one. */
    public static final String UNNAMED = "module.ll";

    private static final int MAX_BYTES = 1024;
    private static final int EXTENSION_LENGTH = ".ll".length();
    private static final Pattern SEPARATOR = Pattern.compile("[/\\\\]");
    private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

    private ModuleNames() {}

    /** Drops a path's root and its {@code .} and {@code ..} parts, as tar does, and replaces control characters. */
    public static String cleanPath(String path) {
        StringJoiner parts = new StringJoiner("/").setEmptyValue(UNNAMED);
        for (String part : SEPARATOR.split(path, -1)) {
            if (!part.isEmpty() && !part.equals(".") && !part.equals("..")) {
                parts.add(CONTROL.matcher(part).replaceAll("_"));
            }
        }
        return parts.toString();
    }

    /** A module's name for a path: the {@link #cleanPath clean path}, which must not be too long to index. */
    public static String clean(String path) {
        String name = cleanPath(path);
        if (name.getBytes(StandardCharsets.UTF_8).length > MAX_BYTES) {
            String start = name.substring(0, 60);
            throw CompileException.limit("the name " + start + "... is over the limit of " + MAX_BYTES + " bytes");
        }
        return name;
    }

    /** Whether a file in a folder or archive counts as a module. The {@code ._} files that macOS adds do not. */
    public static boolean isModule(String path) {
        int fileName = Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1;
        return hasModuleExtension(path) && !path.startsWith("._", fileName);
    }

    /** The name less {@code .ll} or {@code .bc}. An artifact's path is this and the artifact's extension. */
    public static String stem(String name) {
        return hasModuleExtension(name) ? name.substring(0, name.length() - EXTENSION_LENGTH) : name;
    }

    /**
     * A module's name for each source file: its path below the folder that they all share, so that two builds of one
     * project name their modules alike.
     */
    public static List<String> ofSources(List<Path> sources) {
        Path shared = sources.isEmpty() ? null : sources.get(0).getParent();
        for (Path source : sources) {
            while (shared != null && !source.startsWith(shared)) {
                shared = shared.getParent();
            }
        }
        Set<String> taken = new HashSet<>();
        List<String> names = new ArrayList<>();
        for (Path source : sources) {
            String path = cleanPath((shared == null ? source : shared.relativize(source)).toString());
            names.add(distinct(path.replaceFirst("(?<=[^/])\\.[^./]*$", ""), taken));
        }
        return names;
    }

    /** The name of bitcode with this stem, numbered from the second time on that it is asked for. */
    static String distinct(String stem, Set<String> taken) {
        String name = stem + ".bc";
        for (int number = 2; !taken.add(name); number++) {
            name = stem + "~" + number + ".bc";
        }
        return name;
    }

    /** The refusal of two modules that have one {@link #stem}. */
    public static CompileException clash(String one, String other) {
        String both = one.equals(other) ? "two modules named " + one : one + " and " + other;
        return CompileException.invalid(both + " would be written to the same output");
    }

    /** A name that an archive's reader will not skip. A file that a user names is a module whatever it is called. */
    public static String asArchiveEntry(String name) {
        return hasModuleExtension(name) ? name : name + ".ll";
    }

    private static boolean hasModuleExtension(String path) {
        return endsWith(path, ".ll") || endsWith(path, ".bc");
    }

    static boolean endsWith(String path, String extension) {
        return path.regionMatches(true, path.length() - extension.length(), extension, 0, extension.length());
    }
}
