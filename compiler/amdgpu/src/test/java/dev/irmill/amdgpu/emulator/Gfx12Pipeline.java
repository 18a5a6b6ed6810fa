package dev.irmill.amdgpu.emulator;

import java.util.BitSet;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** gfx12 does not wait for a new value of an SGPR whose pair the vector unit has once read. */
final class Gfx12Pipeline implements Pipeline {
    private final Wave wave;
    private final BitSet seenPairs = new BitSet();
    private final BitSet fromScalarUnit = new BitSet();
    private final BitSet fromVectorUnit = new BitSet();

    Gfx12Pipeline(Wave wave) {
        this.wave = wave;
    }

    @Override
    public void observe(Statement statement) {
        // An access that takes a resource or a base from the scalar unit waits for all SGPRs.
        boolean settles = Stream.of("s_load", "image_", "buffer_").anyMatch(statement.mnemonic()::startsWith);
        if (statement.modifier("depctr_sa_sdst", 1) == 0 || settles) {
            fromScalarUnit.clear();
        }
        if (statement.modifier("depctr_va_sdst", 1) == 0 || settles) {
            fromVectorUnit.clear(0, Term.VCC);
        }
        if (statement.modifier("depctr_va_vcc", 1) == 0 || settles) {
            fromVectorUnit.clear(Term.VCC);
        }
        boolean vector = statement.isVector();
        if (!vector && (statement.isScalarLoad() || !statement.mnemonic().startsWith("s_"))) {
            return;
        }
        forEachScalar(wave.read, register -> read(register, vector));
        if (statement.mnemonic().equals("s_swappc_b64")) {
            return; // the jump takes longer than the write of the return address
        }
        forEachScalar(wave.written, register -> {
            (vector ? fromVectorUnit : fromScalarUnit).set(register, seenPairs.get(register / 2));
            if (register == Term.VCC) {
                (vector ? fromScalarUnit : fromVectorUnit).clear(register);
            }
        });
    }

    private void read(int register, boolean vector) {
        Fault.unless(!fromScalarUnit.get(register), "hazard: a scalar result is read too soon");
        if (vector) {
            Fault.unless(!fromVectorUnit.get(register), "hazard: an SGPR from the vector unit is read too soon");
            seenPairs.set(register / 2);
        } else if (register == Term.VCC) {
            fromVectorUnit.clear(register);
        } else if (seenPairs.get(register / 2)) {
            fromVectorUnit.clear(0, Term.VCC); // the scalar unit waits for them all
        }
    }

    private static void forEachScalar(List<Term> terms, IntConsumer action) {
        for (Term term : terms) {
            if (term.isScalarRegister()) {
                IntStream.range(term.index(), term.index() + term.width()).forEach(action);
            }
        }
    }
}
