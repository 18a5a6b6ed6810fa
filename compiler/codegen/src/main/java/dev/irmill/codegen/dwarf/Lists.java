package dev.irmill.codegen.dwarf;

import dev.irmill.ir.Function;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The lists of ranges and of locations that entries refer to, in the form of DWARF 4 or 5. */
final class Lists {
    private static final int END_OF_LIST = 0;
    private static final int OFFSET_PAIR = 4;
    private static final int RANGE_BASE_ADDRESS = 5;
    private static final int LOCATION_BASE_ADDRESS = 6;

    private record Item(
            Function function, Scope.Span span, @Nullable Location location) {}

    private record Listed(int mark, List<Item> items) {}

    private final Output out;
    private final Units units;
    private final List<Listed> ranges = new ArrayList<>();
    private final List<Listed> locations = new ArrayList<>();

    Lists(Output out, Units units) {
        this.out = out;
        this.units = units;
    }

    /** Returns the list's mark. */
    int addRanges(List<Entry.Code> code) {
        return add(
                ranges,
                code.stream()
                        .map(part -> new Item(part.function(), part.span(), null))
                        .toList());
    }

    int addLocations(Function function, List<Scope.Stay> stays) {
        return add(
                locations,
                stays.stream()
                        .map(stay -> new Item(function, stay.span(), stay.location()))
                        .toList());
    }

    private int add(List<Listed> lists, List<Item> items) {
        int mark = out.sink().newMark();
        lists.add(new Listed(mark, items));
        return mark;
    }

    void write() {
        write(units.isVersion5() ? ".debug_rnglists" : ".debug_ranges", ranges, RANGE_BASE_ADDRESS);
        write(units.isVersion5() ? ".debug_loclists" : ".debug_loc", locations, LOCATION_BASE_ADDRESS);
    }

    private void write(String section, List<Listed> lists, int baseAddress) {
        if (lists.isEmpty()) {
            return;
        }
        out.sink().section(section);
        if (!units.isVersion5()) {
            lists.forEach(this::writeVersion4);
            return;
        }
        int end = out.openTable();
        out.bytes().u16(units.version()).u8(Long.BYTES).u8(0).u32(0); // No segments, and no table of offsets.
        lists.forEach(list -> writeVersion5(list, baseAddress));
        out.sink().define(end);
    }

    private void writeVersion5(Listed list, int baseAddress) {
        out.sink().define(list.mark());
        Function base = null;
        for (Item item : list.items()) {
            if (item.function() != base) {
                base = item.function();
                out.bytes().u8(baseAddress);
                out.sink().codeAddress(base, 0);
            }
            out.bytes().u8(OFFSET_PAIR);
            writeSpan(item, 0);
            if (item.location() != null) {
                out.bytes().uleb128(item.location().size());
                out.write(item.location());
            }
        }
        out.bytes().u8(END_OF_LIST);
    }

    private void writeVersion4(Listed list) {
        out.sink().define(list.mark());
        Function base = null;
        for (Item item : list.items()) {
            if (item.function() != base) {
                base = item.function();
                out.bytes().u64(-1);
                out.sink().codeAddress(base, 0);
            }
            writeSpan(item, Long.BYTES);
            if (item.location() != null) {
                out.bytes().u16(item.location().size());
                out.write(item.location());
            }
        }
        out.bytes().u64(0).u64(0);
    }

    private void writeSpan(Item item, int size) {
        out.sink().codeDistance(item.function(), 0, item.span().start(), size);
        out.sink().codeDistance(item.function(), 0, item.span().end(), size);
    }
}
