package dev.irmill.codegen.object;

import dev.irmill.codegen.bytes.ByteSink;
import dev.irmill.ir.DataLayout;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lays sections out as an ELF file, relocatable or loadable, and writes it with its headers. */
public final class ElfImage {
    /** Nothing is mapped from a relocatable file, so its sections need not lie in it as aligned as they will be. */
    private static final int LARGEST_PACKED_ALIGNMENT = 64;

    /** What the header says of the file as a whole. */
    public record Identity(int type, int machine, int osAbi, int abiVersion, int flags) {}

    /** One section. Its size must be final before {@link #layOut}, and all else before {@link #write}. */
    public static final class Entry {
        public final ByteSink bytes;
        public long alignment = 1;
        public int entrySize;
        public int link;
        public int info;
        public long address;

        /** Beyond the bytes: only in a section of {@link Elf#SHT_NOBITS}. */
        public long zeros;

        int name;
        private final int type;
        private final int flags;
        private long offset;

        private Entry(int name, int type, int flags, ByteSink bytes) {
            this.name = name;
            this.type = type;
            this.flags = flags;
            this.bytes = bytes;
        }

        public long size() {
            return bytes.size() + zeros;
        }

        /** In the file, after {@link #layOut}. */
        public long offset() {
            return offset;
        }
    }

    /** A run of sections that the loader maps or reads; with no first one, it starts with the file's header. */
    private record Segment(int type, int flags, @Nullable Entry first, Entry last, long alignment) {}

    private final List<Entry> entries = new ArrayList<>();
    private final List<Segment> segments = new ArrayList<>();
    private final List<Entry> inFileOrder = new ArrayList<>();
    private long tableOffset;

    /** Adds the next section, whose name is an offset into the section of names. Indices start at 1. */
    public Entry add(int name, int type, int flags, ByteSink bytes) {
        Entry entry = new Entry(name, type, flags, bytes);
        entries.add(entry);
        return entry;
    }

    public void addSegment(int type, int flags, @Nullable Entry first, Entry last, long alignment) {
        segments.add(new Segment(type, flags, first, last, alignment));
    }

    /** Gives the sections their offsets: in their order, but with the one of names last. */
    public void layOut(Entry names) {
        inFileOrder.addAll(entries);
        inFileOrder.remove(names);
        inFileOrder.add(names);
        long end = Elf.HEADER_SIZE + (long) segments.size() * Elf.PROGRAM_HEADER_SIZE;
        for (Entry entry : inFileOrder) {
            long alignment = segments.isEmpty() ? Math.min(entry.alignment, LARGEST_PACKED_ALIGNMENT) : entry.alignment;
            entry.offset = DataLayout.alignUp(end, alignment);
            end = entry.offset + entry.bytes.size();
        }
        tableOffset = DataLayout.alignUp(end, Long.BYTES);
    }

    public byte[] write(Identity identity) {
        ByteSink out = new ByteSink();
        int count = entries.size() + 1;
        int names = entries.indexOf(inFileOrder.get(inFileOrder.size() - 1)) + 1;
        writeHeader(out, identity, count, names);
        segments.forEach(segment -> writeSegment(out, segment));
        for (Entry entry : inFileOrder) {
            out.fill(0, entry.offset - out.size()).bytes(entry.bytes);
        }
        out.align(Long.BYTES);

        // What does not fit the header's 16 bits stands in the entry that no section has.
        Entry none = new Entry(0, 0, 0, new ByteSink());
        none.alignment = 0;
        none.zeros = count < Elf.SHN_LORESERVE ? 0 : count;
        none.link = names < Elf.SHN_LORESERVE ? 0 : names;
        writeEntry(out, none);
        entries.forEach(entry -> writeEntry(out, entry));
        return out.toArray();
    }

    private void writeHeader(ByteSink out, Identity identity, int count, int names) {
        boolean loadable = !segments.isEmpty();
        out.bytes(Elf.IDENTIFICATION)
                .u8(identity.osAbi())
                .u8(identity.abiVersion())
                .fill(0, 7);
        out.u16(identity.type()).u16(identity.machine()).u32(1).u64(0);
        out.u64(loadable ? Elf.HEADER_SIZE : 0).u64(tableOffset);
        out.u32(identity.flags()).u16(Elf.HEADER_SIZE);
        out.u16(loadable ? Elf.PROGRAM_HEADER_SIZE : 0).u16(segments.size());
        out.u16(Elf.SECTION_HEADER_SIZE).u16(count < Elf.SHN_LORESERVE ? count : 0);
        out.u16(names < Elf.SHN_LORESERVE ? names : Elf.SHN_XINDEX);
    }

    private static void writeSegment(ByteSink out, Segment segment) {
        Entry first = segment.first();
        Entry last = segment.last();
        long offset = first == null ? 0 : first.offset;
        long address = first == null ? 0 : first.address;
        long inFile = last.offset + last.bytes.size() - offset;
        out.u32(segment.type()).u32(segment.flags()).u64(offset).u64(address).u64(address);
        out.u64(inFile).u64(inFile + last.zeros).u64(segment.alignment());
    }

    private static void writeEntry(ByteSink out, Entry entry) {
        out.u32(entry.name).u32(entry.type).u64(Integer.toUnsignedLong(entry.flags));
        out.u64(entry.address).u64(entry.offset).u64(entry.size());
        out.u32(entry.link).u32(entry.info).u64(entry.alignment).u64(entry.entrySize);
    }
}
