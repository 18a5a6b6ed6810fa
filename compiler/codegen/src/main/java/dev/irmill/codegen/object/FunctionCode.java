package dev.irmill.codegen.object;

import static dev.irmill.ir.StableHash.mix;

import dev.irmill.codegen.dwarf.Scopes;
import dev.irmill.ir.Attr;
import dev.irmill.ir.Block;
import dev.irmill.ir.BlockAddress;
import dev.irmill.ir.Constant;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Metadata;
import dev.irmill.ir.MetadataNode;
import dev.irmill.ir.StableHash;
import dev.irmill.ir.Symbol;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One function's machine code and all that the linker, the unwinder and the debugger must know about it.
 *
 * <p>Everything is keyed by the final offset into the code. Frame steps, invokes, lines and text each come in ascending
 * order. Assembly text uses labels for these offsets, so it stays right if an assembler picks other encodings.
 */
public final class FunctionCode {
    /** Read-only data that only this function's code refers to. */
    public static final class Datum {
        final String name;
        final byte[] bytes;
        final int[] targets;

        private Datum(String name, byte[] bytes, int[] targets) {
            this.name = name;
            this.bytes = bytes;
            this.targets = targets;
        }
    }

    /** What a cell holds: a word near the code, through which that reaches an address that may be far. */
    public enum CellKind {
        /** The address, which the loader fills in. The cell is among the small data. */
        ADDRESS,
        /** The distance from the cell to the address. The cell is in the code's own section. */
        DISTANCE,
        /** The same, to a word that holds the address. */
        DISTANCE_TO_ADDRESS
    }

    record Cell(Datum datum, CellKind kind, Constant target) {}

    record Fixup(int offset, Relocation kind, Constant target, long addend) {}

    record DatumFixup(int offset, Datum target, long addend) {}

    record Invoke(int start, int end, int pad, Instruction landingPad) {}

    record MappedCall(int end, long frameSize, StackMap map) {}

    record Line(int offset, MetadataNode location) {}

    record Text(int offset, String text) {}

    final Function function;
    final List<Fixup> fixups = new ArrayList<>();
    final List<DatumFixup> datumFixups = new ArrayList<>();
    final List<Datum> data = new ArrayList<>();
    final List<Cell> cells = new ArrayList<>();
    final List<Invoke> invokes = new ArrayList<>();
    final List<MappedCall> mappedCalls = new ArrayList<>();
    final List<Line> lines = new ArrayList<>();
    final List<Text> text = new ArrayList<>();
    final BitSet labelled = new BitSet();
    final Map<BlockAddress, Integer> blockOffsets = new LinkedHashMap<>();

    /** The instructions at which a scope or a variable's location starts or ends. Only text needs labels for them. */
    final BitSet debugLabels = new BitSet();

    @Nullable
    Scopes scopes;

    byte[] bytes = {};
    long alignment = 16;

    /** The offset of the first no-operation that a patcher may overwrite; null if there is none. */
    @Nullable
    Integer patchArea;

    private List<Long> assemblyReferences = List.of();
    private final int number;
    private final SymbolNames names;
    private final FrameSteps frame = new FrameSteps();
    private final Map<ByteBuffer, Datum> constants = new HashMap<>();

    FunctionCode(Function function, int number, SymbolNames names) {
        this.function = function;
        this.number = number;
        this.names = names;
        for (BlockAddress address : SymbolNames.takenAddresses(function)) {
            blockOffsets.put(address, 0); // Stays so if the block turns out to be unreachable.
        }
    }

    /** Takes a copy of the code. Fields that have a fixup hold zeros. */
    public void setBytes(byte[] code, int length) {
        bytes = Arrays.copyOf(code, length);
    }

    /** The default is 16. The function's own {@code align} is honored in any case. */
    public void setAlignment(long bytes) {
        alignment = bytes;
    }

    /** What its inline assembly needs of its alignment, and the words that stand for its fields in a fingerprint. */
    public void noteAssembly(long leastAlignment, List<Long> references) {
        alignment = Math.max(alignment, leastAlignment);
        assemblyReferences = references;
    }

    /** The bytes between the function's aligned start and its entry. */
    public long prefixSize() {
        DataLayout layout = function.module().layout();
        long size = patchArea == null ? 0 : Math.max(0, -patchArea);
        for (Constant word : typeSignature()) {
            size += layout.allocSize(word.type());
        }
        return size
                + (function.prefixData() == null
                        ? 0
                        : layout.allocSize(function.prefixData().type()));
    }

    /** A signature and the hash of the function's type, which -fsanitize=function checks at indirect calls. */
    List<Constant> typeSignature() {
        MetadataNode sanitized = function.metadata().get("func_sanitize");
        List<Constant> words = new ArrayList<>(0);
        for (Metadata word : sanitized == null ? List.<Metadata>of() : sanitized.operands()) {
            if (word instanceof Metadata.Wrapped wrapped && wrapped.valueIn(null) instanceof Constant constant) {
                words.add(constant);
            }
        }
        return words;
    }

    /** Lists an offset for patchers. A negative one also puts so many no-operations before the function. */
    public void setPatchArea(int offset) {
        patchArea = offset;
    }

    /**
     * Has the field at this offset filled in.
     *
     * @param target a {@link Symbol} or a {@link BlockAddress}
     * @param addend as ELF counts it: -4 for a relative field that ends its instruction
     */
    public void fixup(int offset, Relocation kind, Constant target, long addend) {
        fixups.add(new Fixup(offset, kind, target, addend));
    }

    /** As {@link Relocation#PC32}, for a constant or a jump table. */
    public void fixup(int offset, Datum target, long addend) {
        datumFixups.add(new DatumFixup(offset, target, addend));
    }

    /** A constant with these bytes, aligned to its size rounded up to a power of two. */
    public Datum constant(byte[] contents) {
        byte[] padded = Arrays.copyOf(contents, Math.max(1, Integer.highestOneBit(2 * contents.length - 1)));
        return constants.computeIfAbsent(ByteBuffer.wrap(padded), key -> add("CPI", padded, new int[0]));
    }

    /** A table with a signed 32-bit entry for each code offset: the distance from the table's start to there. */
    public Datum jumpTable(int[] offsets) {
        for (int offset : offsets) {
            labelled.set(offset);
        }
        return add("JTI", new byte[0], offsets);
    }

    /** A new cell for a {@link Symbol} or a {@link BlockAddress}. */
    public Datum cell(CellKind kind, Constant target) {
        Datum datum = new Datum(Label.TEMPORARY_PREFIX + "far" + number + "_" + cells.size(), new byte[0], new int[0]);
        cells.add(new Cell(datum, kind, target));
        return datum;
    }

    private Datum add(String kind, byte[] contents, int[] targets) {
        Datum datum = new Datum(Label.TEMPORARY_PREFIX + kind + number + "_" + data.size(), contents, targets);
        data.add(datum);
        return datum;
    }

    /** Continues a hash over the fixups, with the contents of the constants, jump tables and cells that they name. */
    public long hashOfReferences(long seed) {
        long hash = seed;
        for (Fixup fixup : fixups) {
            hash = mix(mix(mix(hash, fixup.offset()), fixup.kind().number()), fixup.addend());
            hash = mixTarget(hash, fixup.target());
        }
        for (long word : assemblyReferences) {
            hash = mix(hash, word);
        }
        Map<Datum, Integer> cellNumbers = new HashMap<>();
        cells.forEach(cell -> cellNumbers.put(cell.datum(), cellNumbers.size()));
        for (DatumFixup fixup : datumFixups) {
            hash = mix(mix(hash, fixup.offset()), fixup.addend());
            for (byte next : fixup.target().bytes) {
                hash = mix(hash, next);
            }
            for (int target : fixup.target().targets) {
                hash = mix(hash, target);
            }
            hash = mix(hash, cellNumbers.getOrDefault(fixup.target(), -1));
        }
        for (Cell cell : cells) {
            hash = mixTarget(mix(hash, StableHash.of(cell.kind().name())), cell.target());
        }
        for (MappedCall call : mappedCalls) {
            hash = mix(mix(hash, call.end()), call.map().id());
            for (StackMap.Location place : call.map().locations()) {
                hash = mix(mix(hash, StableHash.of(place.kind().name())), place.size());
                hash = mix(mix(hash, place.base()), place.number());
            }
        }
        return hash;
    }

    private long mixTarget(long hash, Constant target) {
        int offset = target instanceof BlockAddress block ? blockOffsets.getOrDefault(block, -1) : 0;
        return mix(mix(hash, StableHash.of(target)), offset);
    }

    /** Says where a block starts whose address is taken. */
    public void blockAddress(Block block, int offset) {
        blockOffsets.put(block.address(function.symbol()), offset);
    }

    /** Whether an exception may pass through, the module asks for the table, or a debugger will want it. */
    boolean needsUnwindTable() {
        return !function.has(Attr.NOUNWIND)
                || function.has(Attr.UWTABLE)
                || !invokes.isEmpty()
                || frame.steps.stream().anyMatch(FrameSteps.Step::written)
                || function.metadata().has("dbg");
    }

    public FrameSteps frame() {
        return frame;
    }

    /** A call between two offsets unwinds to the code at {@code pad}, which is that of {@code landingPad}. */
    public void invoke(int start, int end, int pad, Instruction landingPad) {
        invokes.add(new Invoke(start, end, pad, landingPad));
        labelled.set(start);
        labelled.set(end);
        labelled.set(pad);
    }

    /** The call that ends at this offset has a stack map. The frame's size is -1 if it varies. */
    public void stackMap(int end, long frameSize, StackMap map) {
        mappedCalls.add(new MappedCall(end, frameSize, map));
        labelled.set(end);
    }

    /** The code from this offset on comes from a {@code DILocation}. Null changes nothing. */
    public void line(int offset, @Nullable MetadataNode location) {
        if (location != null && (lines.isEmpty() || lines.get(lines.size() - 1).location() != location)) {
            lines.add(new Line(offset, location));
        }
    }

    /** The scopes and variables of its code, whose ranges start and end at these offsets or one byte after them. */
    public void setScopes(Scopes scopes, BitSet offsets) {
        this.scopes = scopes;
        debugLabels.or(offsets);
    }

    /** The assembly text of the instruction or directive at this offset, with no indentation or line end. */
    public void text(int offset, String instruction) {
        text.add(new Text(offset, instruction));
    }

    /** For assembly text: the name of a {@link Symbol} or a {@link BlockAddress}. */
    public String name(Constant target) {
        if (target instanceof BlockAddress address) {
            String name = names.of(address);
            return name != null ? name : name(address.function());
        }
        return Label.spell(names.inCode(((Symbol) target).global()));
    }

    /** For assembly text: the name of a constant or a jump table. */
    public String name(Datum datum) {
        return datum.name;
    }

    /** For assembly text: the name of a place in this function, which is then labelled. */
    public String label(int offset) {
        labelled.set(offset);
        return labelName(offset);
    }

    /** The name under which the assembler knows one of the machine blocks. */
    public String blockName(int block) {
        return Label.TEMPORARY_PREFIX + "to$" + number + "_" + block;
    }

    /** The names that it defines beside its function's. */
    List<String> innerNames() {
        List<String> inner = new ArrayList<>(List.of(endName()));
        labelled.stream().forEach(offset -> inner.add(labelName(offset)));
        data.forEach(datum -> inner.add(datum.name));
        cells.forEach(cell -> inner.add(cell.datum().name));
        blockOffsets.keySet().forEach(block -> inner.add(name(block)));
        return inner;
    }

    String labelName(int offset) {
        return Label.TEMPORARY_PREFIX + "BB" + number + "_" + offset;
    }

    String endName() {
        return Label.TEMPORARY_PREFIX + "func_end" + number;
    }
}
