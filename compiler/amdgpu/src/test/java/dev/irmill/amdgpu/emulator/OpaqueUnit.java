package dev.irmill.amdgpu.emulator;

import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * Stands in for the instructions whose arithmetic is not emulated: images, formatted buffers, products of matrices and
 * a few for media. A result is a hash of the mnemonic, the modifiers and every word of every source, in order. Two
 * kernels then agree only if they give each instruction the same operands. A store adds its hash to the memory's.
 */
final class OpaqueUnit {
    private static final Pattern NAMES =
            Pattern.compile("image_.*|buffer_.*format.*|v_(mfma|wmma|cube|lerp|m?q?sad|cvt_pk_u8).*");
    private static final Set<String> ADDRESSING = Set.of("offen", "idxen", "offset");

    private final Wave wave;

    OpaqueUnit(Wave wave) {
        this.wave = wave;
    }

    static boolean handles(String mnemonic) {
        return NAMES.matcher(mnemonic).matches();
    }

    void execute(Statement statement) {
        String name = statement.mnemonic();
        boolean store = name.contains("store");
        Map<String, String> modifiers = new TreeMap<>(statement.modifiers());
        modifiers.keySet().removeAll(ADDRESSING);
        long[] hashes = new long[wave.lanes];
        Arrays.fill(hashes, (name + modifiers).hashCode());
        for (int i = store ? 0 : 1; i < statement.terms().size(); i++) {
            if (name.startsWith("buffer_") && i == 1) {
                BufferAddress address = BufferAddress.of(wave, statement);
                mix(hashes, address.indices());
                mix(hashes, address.offsets());
            } else {
                for (Term term : statement.term(i).members()) {
                    mix(hashes, term);
                }
            }
        }
        if (!statement.isVector()) {
            boolean samples = name.contains("sample") || name.contains("gather");
            Counters.Kind kind =
                    store ? Counters.Kind.VECTOR_STORE : samples ? Counters.Kind.SAMPLE : Counters.Kind.VECTOR_LOAD;
            Counters.Event event = new Counters.Event(wave, kind, wave.memory.tick(), false);
            wave.counters.issue(event);
            if (!store) {
                wave.expect(statement.term(0), event);
            }
        } else {
            wave.check(statement.term(0), null);
            wave.written.add(statement.term(0));
        }
        for (int lane = 0; lane < wave.lanes; lane++) {
            if (store && wave.isActive(lane)) {
                wave.memory.storedOpaquely += hashes[lane];
            }
            for (int i = 0;
                    !store && wave.isActive(lane) && i < statement.term(0).width();
                    i++) {
                // Small finite numbers, whether they are read as floats or as halves.
                wave.words(statement.term(0), i)[lane] =
                        ((int) (scramble(hashes[lane] + i) >> 32) & 0x83ff_83ff) | 0x3c00_3c00;
            }
        }
    }

    private void mix(long[] hashes, Term term) {
        for (int i = 0; i < term.width(); i++) {
            mix(hashes, wave.read(term.width() == 1 ? term : term.part(i, 1), 'i'));
        }
    }

    private static void mix(long[] hashes, long[] words) {
        Arrays.setAll(hashes, lane -> scramble(hashes[lane] ^ words[lane]));
    }

    private static long scramble(long bits) {
        return Long.rotateLeft(bits * 0x9e3779b97f4a7c15L, 29) * 0xbf58476d1ce4e5b9L;
    }
}
