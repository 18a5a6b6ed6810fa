package dev.irmill.amdgpu.select;

import dev.irmill.amdgpu.isa.Access;
import dev.irmill.amdgpu.isa.CacheBits;
import dev.irmill.amdgpu.isa.Generation;
import dev.irmill.amdgpu.isa.ImageShape;
import dev.irmill.amdgpu.isa.Op;
import dev.irmill.amdgpu.isa.Operands;
import dev.irmill.amdgpu.isa.Processor;
import dev.irmill.amdgpu.isa.Space;
import dev.irmill.codegen.mir.MemoryAnnotation;
import dev.irmill.codegen.mir.Operand;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Accesses of images and buffers. A resource describes the memory, and a sampler how to filter it; both are in SGPRs. */
final class Resources {
    private static final Pattern IMAGE = Pattern.compile(
            "llvm\\.amdgcn\\.image\\.((?:load|store)(?:\\.mip)?|getresinfo|sample(?:\\.(?:l|lz|d))?|gather4\\.lz)\\.("
                    + String.join("|", ImageShape.DIMENSIONS) + ")\\.(\\w+)\\..*");
    private static final Pattern BUFFER = Pattern.compile(
            "llvm\\.amdgcn\\.(raw|struct)\\.buffer\\.(load|store)(\\.format)?\\.((?:v\\d+)?(?:i|f|bf)\\d+)");
    private static final int RESOURCE_BITS = 256;
    private static final int LARGEST_OFFSET = 0xfff;

    private final Emitter emit;
    private final Values values;

    Resources(Emitter emit, Values values) {
        this.emit = emit;
        this.values = values;
    }

    static boolean knows(String name) {
        return IMAGE.matcher(name).matches() || BUFFER.matcher(name).matches();
    }

    /** The operands that go into SGPRs: the resource, and a sampler or a buffer's scalar offset. */
    static List<Integer> scalarOperands(WordCall call) {
        String name = WordCall.nameOf(call.call());
        int count = call.operandCount();
        if (BUFFER.matcher(name).matches()) {
            return List.of(name.contains(".store") ? 1 : 0, count - 2);
        }
        return name.contains(".sample") || name.contains(".gather")
                ? List.of(count - 5, count - 4)
                : List.of(count - 3);
    }

    /** Returns the tuple that is loaded. */
    long select(WordCall call) {
        Matcher image = IMAGE.matcher(WordCall.nameOf(call.call()));
        Matcher buffer = BUFFER.matcher(WordCall.nameOf(call.call()));
        return !image.matches() && buffer.matches() ? buffer(call, buffer) : image(call, image);
    }

    /** The operands are: what is stored, the channels, the address, the resource, a sampler's two, and two sets of flags. */
    private long image(WordCall call, Matcher name) {
        String operation = name.group(1).replace("getresinfo", "get_resinfo").replace('.', '_');
        Op op = values.available(Op.valueOf("IMAGE_" + operation.toUpperCase(Locale.ROOT)), call.call());
        int channelsAt = op.isLoad() ? 0 : 1;
        int resourceAt = call.operandCount() - (op.samples() ? 5 : 3);
        int channels = call.constant(channelsAt, values);
        require(
                channels > 0 && channels <= 0xf && call.bitsOf(resourceAt) == RESOURCE_BITS,
                call,
                "with these channels or this resource");
        require(call.constant(call.operandCount() - 2, values) == 0, call, "with a report of failure");
        long[] address = new long[resourceAt - channelsAt - 1];
        for (int i = 0; i < address.length; i++) {
            require(call.bitsOf(channelsAt + 1 + i) == Integer.SIZE, call, "with coordinates of 16 bits");
            address[i] = call.words(channelsAt + 1 + i, values)[0];
        }
        boolean halves = name.group(3).endsWith("16");
        boolean unnormalized =
                op.samples() ? call.constant(resourceAt + 2, values) != 0 : emit.generation() == Generation.RDNA3;
        ImageShape shape = new ImageShape(channels, ImageShape.DIMENSIONS.indexOf(name.group(2)), unnormalized, halves);
        long sampler = op.samples() ? uniform(call, resourceAt + 1) : Operands.NONE;
        Access access = new Access(
                Operands.NONE,
                emit.sharedTuple(true, address),
                Operands.NONE,
                sampler,
                uniform(call, resourceAt),
                shape.field(),
                Space.IMAGE,
                cacheBits(call));
        int count = op == Op.IMAGE_GATHER4_LZ ? 4 : Integer.bitCount(channels);
        return transfer(op, access, call, halves ? Processor.divideUp(count, 2) : count);
    }

    /** The operands are: what is stored, the resource, an index, an offset, a uniform offset, and flags. */
    private long buffer(WordCall call, Matcher name) {
        boolean load = name.group(2).equals("load");
        boolean indexed = name.group(1).equals("struct");
        int resourceAt = load ? 0 : 1;
        int bits = load ? call.resultBits() : call.bitsOf(0);
        Op op = name.group(3) == null
                ? plain(load, bits)
                : formatted(load, bits, name.group(4).endsWith("16"));
        if (op == null) {
            throw values.unsupported(call.call(), "of this size");
        }
        int offsetAt = resourceAt + (indexed ? 2 : 1);
        long offset = call.words(offsetAt, values)[0];
        int folded = Operand.isImmediate(offset) ? Operands.value(offset) & LARGEST_OFFSET : 0;
        long rest = folded == 0 ? offset : Operands.word(Operands.value(offset) - folded);
        long address = indexed ? emit.sharedTuple(true, call.words(resourceAt + 1, values)[0], rest) : emit.vgpr(rest);
        long scalar =
                call.words(offsetAt + 1, values)[0] == Operands.ZERO ? Operands.NONE : uniform(call, offsetAt + 1);
        Space space = indexed ? Space.INDEXED_BUFFER : Space.BUFFER;
        Access access = new Access(
                Operands.NONE,
                address,
                Operands.NONE,
                scalar,
                uniform(call, resourceAt),
                folded,
                space,
                cacheBits(call));
        return transfer(op, access, call, WordCall.wordsIn(bits));
    }

    private static @Nullable Op plain(boolean load, int bits) {
        return bits % Byte.SIZE == 0 ? Access.transfer(Space.GLOBAL, load, bits / Byte.SIZE) : null;
    }

    /** One that converts from the format which the resource names. */
    private static @Nullable Op formatted(boolean load, int bits, boolean halves) {
        if (halves) {
            if (bits != Long.SIZE) {
                return null;
            }
            return load ? Op.LOAD_D16_FORMAT_XYZW : Op.STORE_D16_FORMAT_XYZW;
        }
        int channels = bits / Integer.SIZE;
        return channels < 1 || channels > 4
                ? null
                : Op.valueOf((load ? "LOAD" : "STORE") + "_FORMAT_" + "XYZW".substring(0, channels));
    }

    /** A result may have more words than the instruction writes. Those have no particular value. */
    private long transfer(Op op, Access access, WordCall call, int words) {
        if (!op.isLoad()) {
            long[] data = call.words(0, values);
            require(data.length >= words, call, "with fewer values than channels");
            emit.append(
                    op,
                    access.withData(emit.sharedTuple(true, Arrays.copyOf(data, words)), access.second())
                            .operands());
            return Operands.ZERO;
        }
        long result = emit.wave().newRegister(true, Math.max(words, WordCall.wordsIn(call.resultBits())));
        int load = emit.append(
                op, access.withResult(Operands.slice(result, 0, words)).operands());
        if (access.cache() == 0) {
            emit.wave().code().setAnnotation(load, new MemoryAnnotation(1, false, null));
        }
        for (int i = words; i < Operand.length(result); i++) {
            emit.append(Op.DEFINE, Operands.written(Operands.slice(result, i, 1)));
        }
        return result;
    }

    private long uniform(WordCall call, int operand) {

        return emit.sharedTuple(false, call.words(operand, values));
    }

    /** From the last operand. Its flag for a swizzled buffer only forbids joining accesses, which is never done. */
    private int cacheBits(WordCall call) {
        int flags = call.constant(call.operandCount() - 1, values);
        Generation generation = emit.generation();
        if (generation == Generation.RDNA4) {
            int known = CacheBits.TH_NT | CacheBits.SCOPE_SYS;
            require((flags & ~(known | 64)) == 0, call, "with the cache policy " + flags);
            return flags & known;
        }
        int third = generation == Generation.RDNA3 ? 4 : generation == Generation.CDNA3 ? 16 : 0;
        require((flags & ~(1 | 2 | 8 | third)) == 0, call, "with the cache policy " + flags);
        return (flags & CacheBits.GLC)
                | ((flags & 2) != 0 ? CacheBits.SLC : 0)
                | ((flags & third) != 0 ? CacheBits.DLC : 0);
    }

    private void require(boolean holds, WordCall call, String form) {
        if (!holds) {
            throw values.unsupported(call.call(), form);
        }
    }
}
