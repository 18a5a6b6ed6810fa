package dev.irmill.amdgpu.emulator;

import dev.irmill.testing.Command;
import dev.irmill.testing.Llvm;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.msgpack.core.MessagePack;
import org.msgpack.value.Value;
import org.msgpack.value.ValueFactory;

/** A code object as a runtime sees it: through its program headers, dynamic symbols and note. */
public final class CodeObject {
    static final long BASE = 0x7f10_ffff_f000L;

    private static final int PT_LOAD = 1;
    private static final int PT_DYNAMIC = 2;
    private static final int PT_NOTE = 4;
    private static final long DT_HASH = 4;
    private static final long DT_STRTAB = 5;
    private static final long DT_SYMTAB = 6;
    private static final long DT_RELA = 7;
    private static final long DT_RELASZ = 8;
    private static final int R_AMDGPU_ABS64 = 3;
    private static final int R_AMDGPU_RELATIVE64 = 13;

    /** A loaded segment's addresses, relative to {@link #BASE}. */
    record Segment(int start, int end, boolean writable, boolean executable) {}

    final List<Segment> segments = new ArrayList<>();
    final ByteBuffer image;
    final Chip chip;
    private final Path path;
    private final Map<Long, Long> dynamic = new HashMap<>();
    private final Map<String, Integer> symbols = new HashMap<>();
    private final Map<String, Map<String, Value>> kernels = new HashMap<>();
    private final TreeMap<Long, Statement> statements = new TreeMap<>();

    /** Loads the files, with one run of the disassembler for all. */
    public static List<CodeObject> load(List<Path> files) throws IOException {
        List<Object> words = new ArrayList<>(List.of(Llvm.tool("llvm-objdump"), "-d"));
        words.addAll(files);
        String[] listings = Command.run(words.toArray()).succeeded().text().split("file format elf64-amdgpu", -1);
        List<CodeObject> objects = new ArrayList<>();
        for (int i = 0; i < files.size(); i++) {
            objects.add(new CodeObject(files.get(i), listings[i + 1]));
        }
        return objects;
    }

    private CodeObject(Path path, String listing) throws IOException {
        this.path = path;
        ByteBuffer file = ByteBuffer.wrap(Files.readAllBytes(path)).order(ByteOrder.LITTLE_ENDIAN);
        Fault.unless(
                file.get(7) == 64 && (file.get(8) == 3 || file.get(8) == 4),
                "not an HSA code object of version 5 or 6");
        Fault.unless(file.getShort(16) == 3 && file.getShort(18) == 224, "not an AMDGPU shared object");
        chip = Chip.of(file.getInt(48));
        List<ByteBuffer> headers = new ArrayList<>();
        long end = 0;
        for (int i = 0; i < file.getShort(56); i++) {
            ByteBuffer header = file.slice((int) file.getLong(32) + 56 * i, 56).order(ByteOrder.LITTLE_ENDIAN);
            headers.add(header);
            end = Math.max(end, header.getLong(16) + header.getLong(40));
        }
        image = ByteBuffer.allocate((int) end + 8).order(ByteOrder.LITTLE_ENDIAN);
        for (ByteBuffer header : headers) {
            readSegment(header, file);
        }
        link();
        for (String line : listing.lines().toList()) {
            Statement statement = line.startsWith("\ts_code_end") ? null : Statement.parse(line);
            if (statement != null) {
                statements.put(statement.address(), statement);
            }
        }
    }

    private void readSegment(ByteBuffer header, ByteBuffer file) throws IOException {
        int offset = (int) header.getLong(8);
        int address = (int) header.getLong(16);
        int size = (int) header.getLong(32);
        switch (header.getInt(0)) {
            case PT_LOAD -> {
                Fault.unless((address - offset) % header.getLong(48) == 0, "a segment is misaligned");
                image.put(address, file, offset, size);
                int flags = header.getInt(4);
                int end = address + (int) header.getLong(40);
                segments.add(new Segment(address, end, (flags & 2) != 0, (flags & 1) != 0));
            }
            case PT_DYNAMIC -> {
                for (int at = offset; file.getLong(at) != 0; at += 16) {
                    dynamic.put(file.getLong(at), file.getLong(at + 8));
                }
            }
            case PT_NOTE -> readNote(file, offset);
            default -> {}
        }
    }

    private void readNote(ByteBuffer file, int offset) throws IOException {
        Fault.unless(file.getInt(offset) == 7 && file.getInt(offset + 8) == 32, "no metadata note");
        byte[] packed = new byte[file.getInt(offset + 4)];
        file.get(offset + 20, packed);
        Map<String, Value> note = fields(MessagePack.newDefaultUnpacker(packed).unpackValue());
        Fault.unless(
                note.get("amdhsa.target").toString().matches("amdgcn-amd-amdhsa--" + chip.name() + "(:.*)?"),
                "wrong target");
        for (Value kernel : note.get("amdhsa.kernels").asArrayValue()) {
            kernels.put(fields(kernel).get(".name").toString(), fields(kernel));
        }
    }

    private void link() {
        int table = dynamic.get(DT_SYMTAB).intValue();
        int count = image.getInt(dynamic.get(DT_HASH).intValue() + 4);
        for (int i = 1; i < count; i++) {
            StringBuilder name = new StringBuilder();
            for (int at = dynamic.get(DT_STRTAB).intValue() + image.getInt(table + 24 * i); image.get(at) != 0; at++) {
                name.append((char) image.get(at));
            }
            symbols.put(name.toString(), image.getInt(table + 24 * i + 8));
        }
        for (int i = 0; i < dynamic.getOrDefault(DT_RELASZ, 0L); i += 24) {
            int entry = dynamic.get(DT_RELA).intValue() + i;
            int type = image.getInt(entry + 8);
            Fault.unless(type == R_AMDGPU_ABS64 || type == R_AMDGPU_RELATIVE64, "unknown relocation");
            long symbol = type == R_AMDGPU_ABS64 ? image.getLong(table + 24 * image.getInt(entry + 12) + 8) : 0;
            image.putLong(image.getInt(entry), BASE + symbol + image.getLong(entry + 16));
        }
    }

    static Map<String, Value> fields(Value map) {
        Map<String, Value> fields = new HashMap<>();
        map.asMapValue().map().forEach((key, value) -> fields.put(key.toString(), value));
        return fields;
    }

    Map<String, Value> metadata(String kernel) {
        Fault.unless(kernels.containsKey(kernel), "the note has no kernel " + kernel);
        return kernels.get(kernel);
    }

    /** A number in a kernel's metadata, such as {@code .vgpr_count}. */
    public int number(String kernel, String key) {
        return metadata(kernel).get(key).asIntegerValue().asInt();
    }

    /** Changes a number in a kernel's metadata. */
    public void setNumber(String kernel, String key, int value) {
        metadata(kernel).put(key, ValueFactory.newInteger(value));
    }

    /** Where an exported symbol is, from the start of the image. */
    public int addressOf(String symbol) {
        Fault.unless(symbols.containsKey(symbol), "no symbol " + symbol);
        return symbols.get(symbol);
    }

    int descriptorAddress(String kernel) {
        Integer address = symbols.get(metadata(kernel).get(".symbol").toString());
        Fault.unless(address != null && address % 64 == 0, "no aligned kernel descriptor");
        return address;
    }

    /** A kernel's descriptor, to read or change. */
    public ByteBuffer descriptor(String kernel) {
        return image.slice(descriptorAddress(kernel), 64).order(ByteOrder.LITTLE_ENDIAN);
    }

    @Override
    public String toString() {
        return path.toString();
    }

    /** The instructions by address, to read or change. */
    public SortedMap<Long, Statement> statements() {
        return statements;
    }
}
