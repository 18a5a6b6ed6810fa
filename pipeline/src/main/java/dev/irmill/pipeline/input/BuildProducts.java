package dev.irmill.pipeline.input;

import dev.irmill.ir.CompileException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.SeekableByteChannel;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.commons.compress.archivers.ar.ArArchiveEntry;
import org.apache.commons.compress.archivers.ar.ArArchiveInputStream;
import org.jspecify.annotations.Nullable;

/**
 * The modules in what builds leave behind, as an archive: in {@code .a} and {@code .rlib} libraries, in objects that are
 * or hold bitcode, and in bitcode of several modules.
 */
final class BuildProducts implements Archive {
    private static final String LIBRARY = "!<arch>\n";
    private static final String THIN_LIBRARY = "!<thin>\n";
    private static final Pattern EXTENSION = Pattern.compile("(?i)\\.(o|bc|a|rlib)$");
    private static final Set<String> SYMBOL_TABLES = Set.of("", "/SYM64", "__.SYMDEF", "__.SYMDEF SORTED");

    private final Region file;
    private final String stem;
    private final Region.Reader reader;
    private final @Nullable ArArchiveInputStream members;
    private final Deque<Entry> found = new ArrayDeque<>();
    private final Set<String> taken = new HashSet<>();

    private BuildProducts(Region file, String name) throws IOException {
        this.file = file;
        this.stem = stemOf(name);
        this.reader = file.open();
        this.members = file.has(0, LIBRARY) ? new ArArchiveInputStream(reader) : null;
    }

    /** Null for a file of any other kind, and for bitcode that is a module as it stands, with the name that it has. */
    static @Nullable Archive open(SeekableByteChannel channel, String name) throws IOException {
        Region file = Region.of(channel);
        if (file.has(0, THIN_LIBRARY)) {
            throw CompileException.invalid(name + " is a thin archive, which only names its members: give those");
        }
        BuildProducts products = new BuildProducts(file, name);
        if (products.members != null) {
            return products;
        }
        products.add(file, products.stem);
        boolean isPlain = BitcodeModules.isBitcode(file) && products.found.size() == 1 && !isObject(name);
        return isPlain || products.found.isEmpty() ? null : products;
    }

    static boolean isObject(String name) {
        return name.endsWith(".o");
    }

    static String stemOf(String name) {
        return EXTENSION.matcher(name).replaceFirst("");
    }

    private void add(Region object, String name) throws IOException {
        Region bitcode = BitcodeModules.isBitcode(object) ? object : EmbeddedBitcode.in(object);
        List<BitcodeModules.Module> modules = bitcode == null ? List.of() : BitcodeModules.of(bitcode);
        for (int i = 0; i < modules.size(); i++) {
            String own = ModuleNames.distinct(modules.size() == 1 ? name : name + "." + (i + 1), taken);
            long size = modules.get(i).parts().stream().mapToLong(Region::size).sum();
            found.add(new Entry(own, size, true, false, modules.get(i).open()));
        }
    }

    @Override
    public @Nullable Entry next() throws IOException {
        while (found.isEmpty() && members != null) {
            ArArchiveEntry member = members.getNextEntry();
            if (member == null) {
                break;
            }
            add(file.slice(reader.offset(), member.getLength()), stem + "/" + stemOf(member.getName()));
            if (found.isEmpty() && !SYMBOL_TABLES.contains(member.getName())) {
                return new Entry(member.getName(), 0, false, false, InputStream.nullInputStream());
            }
        }
        return found.poll();
    }

    @Override
    public void close() {}
}
