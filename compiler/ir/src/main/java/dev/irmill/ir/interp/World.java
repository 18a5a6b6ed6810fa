package dev.irmill.ir.interp;

import dev.irmill.ir.DataLayout;
import dev.irmill.ir.FloatType;
import dev.irmill.ir.Global;
import dev.irmill.ir.Type;
import dev.irmill.ir.fp.DenormalMode;
import dev.irmill.ir.fp.Rounding;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * All that lies outside the running module: the addresses of globals, the caller's memory, what external functions
 * answer, and the floating-point modes. Runs that are to be compared share one world.
 *
 * <p>The caller's memory is made up on demand. The first run to read a place decides what is there, by the type that
 * it reads: a load of a pointer finds a pointer to more such memory. So a function can walk data structures whose shape
 * nobody described, and a later run finds the same bytes however it reads them.
 */
public final class World {
    private static final int SHARED_EIGHTH = 1;
    private static final int BUFFER_ALIGNMENT = 64;
    private static final int BUFFER_SIZE = 2048;
    private static final int SMALL_BUFFER_SIZE = 256;

    final AddressSpace addresses = new AddressSpace(SHARED_EIGHTH);
    private final long seed;
    private final Samples samples;
    private final boolean seesInternalGlobals;
    private final Map<String, Region> regions = new HashMap<>();
    private final Map<Region, Contents> images = new HashMap<>();
    private final Set<Region> hidden = new HashSet<>();
    private final Map<Integer, Scalar> results = new HashMap<>();

    public World(long seed) {
        this(seed, new Samples(List.of()), true);
    }

    /** @param seesInternalGlobals false if the module may have been changed as a whole, which no caller can tell */
    public World(long seed, Samples samples, boolean seesInternalGlobals) {
        this.seed = seed;
        this.samples = samples;
        this.seesInternalGlobals = seesInternalGlobals;
    }

    /** The random numbers of one event, which are the same whenever it is asked about. */
    public SplittableRandom random(String subject, long detail) {
        return new SplittableRandom(new SplittableRandom(seed * 31 + subject.hashCode()).nextLong() + detail);
    }

    /** The caller's memory of this name, which has at least so many bytes. */
    public Region buffer(String name, Region.Kind kind, long leastSize, long leastAlignment, int pointerBits) {
        long size = Math.max(leastSize, pointerBits > Short.SIZE ? BUFFER_SIZE : SMALL_BUFFER_SIZE);
        long alignment = Math.max(leastAlignment, BUFFER_ALIGNMENT);
        return regions.computeIfAbsent(name, unused -> addresses.allocate(kind, name, size, alignment, pointerBits));
    }

    /** Decides a byte of the caller's memory before any run. Returns whether the region has such a byte. */
    public boolean presetByte(Region region, long offset, Scalar value) {
        boolean inside = offset >= 0 && offset < region.size;
        if (inside) {
            imageOf(region).write((int) offset, value, Byte.SIZE, false);
        }
        return inside;
    }

    /** Decides the number that an external call returns, if so many effects came before it. */
    public void presetResult(int effects, Scalar value) {
        results.put(effects, value);
    }

    @Nullable
    Scalar presetResult(int effects) {
        return results.get(effects);
    }

    private Contents imageOf(Region region) {
        return images.computeIfAbsent(region, unused -> new Contents((int) region.size, Contents.UNSEEN));
    }

    Region global(String name, long size, long alignment, int pointerBits, Global global) {
        Region region = regions.computeIfAbsent(
                name + " " + size,
                unused -> addresses.allocate(Region.Kind.GLOBAL, name, size, alignment, pointerBits));
        if (!seesInternalGlobals && global.linkage().isDiscardable()) {
            hidden.add(region);
        }
        return region;
    }

    boolean observes(Region global) {
        return !hidden.contains(global);
    }

    /** A made-up value. Its pointers are null, or lead to memory that is named after it. */
    public Datum value(Type type, String name, SplittableRandom random, DataLayout layout) {
        if (Aggregate.isCompound(type)) {
            return Aggregate.of(type, i -> value(type.elementAt(i), name + "." + i, random, layout));
        }
        int width = Memory.widthOf(type, layout);
        if (type.isPointer()) {
            return random.nextInt(8) == 0
                    ? Scalar.ZERO
                    : buffer(name, Region.Kind.SHARED, 0, 1, width).pointer(0);
        }
        return type.isInt() ? samples.integer(width, random) : samples.real((FloatType) type, random);
    }

    /** Brings into a run's view the bytes of the caller's memory that it is about to read, as this type if any. */
    void reveal(Region region, Contents view, int offset, int size, @Nullable Type type, DataLayout layout) {
        for (int at = offset; at < offset + size; at++) {
            if (view.states[at] == Contents.UNSEEN) {
                view.copyFrom(decide(region, offset, size, at, type, layout), at, at, 1);
            }
        }
    }

    private Contents decide(Region region, int offset, int size, int at, @Nullable Type type, DataLayout layout) {
        Contents image = imageOf(region);
        if (image.states[at] != Contents.UNSEEN) {
            return image;
        }
        boolean blank = type != null;
        for (int i = offset; blank && i < offset + size; i++) {
            blank = image.states[i] == Contents.UNSEEN;
        }
        SplittableRandom random = random(region.name, at);
        if (blank && type != null) {
            Scalar value = (Scalar) value(type, region.name + "[" + offset + "]", random, layout);
            image.write(offset, value, Memory.widthOf(type, layout), layout.isBigEndian());
        } else {
            image.write(at, Scalar.of(random.nextInt(4) == 0 ? random.nextLong(1 << Byte.SIZE) : 0), Byte.SIZE, false);
        }
        return image;
    }

    /** The mode that is in force where the function says that it is dynamic. */
    DenormalMode.Flush resolve(DenormalMode.Flush flush) {
        if (flush != DenormalMode.Flush.DYNAMIC) {
            return flush;
        }
        return flush.possibilities()
                .get(random("denormals", 0).nextInt(flush.possibilities().size()));
    }

    Rounding rounding() {
        return Rounding.values()[random("rounding", 0).nextInt(Rounding.values().length)];
    }
}
