package dev.irmill.amdgpu.emulator;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** gfx9 needs idle slots between some instructions, and replays whole clauses of memory instructions. */
final class Gfx9Pipeline implements Pipeline {
    private static final int LONGEST = 19;

    /** How far back LLVM looks in a clause. */
    private static final int CLAUSE_WINDOW = 5;

    private record Issued(Statement statement, List<Term> written, long slot) {}

    private final Wave wave;
    private final boolean later;
    private final Deque<Issued> recent = new ArrayDeque<>();
    private final Deque<List<Term>> clauseReads = new ArrayDeque<>();
    private final Deque<List<Term>> clauseWrites = new ArrayDeque<>();
    private boolean scalarClause;
    private long slot;

    Gfx9Pipeline(Wave wave) {
        this.wave = wave;
        this.later = !wave.chip.isGfx90a();
    }

    @Override
    public void observe(Statement statement) {
        recent.removeIf(old -> slot - old.slot >= LONGEST);
        for (Issued old : recent) {
            if (slot - old.slot < slotsBetween(old, statement)) {
                throw new Fault("hazard: too few slots have passed since " + old.statement.text());
            }
        }
        checkClause(statement);
        if (!later
                && statement.isVector()
                && statement.mnemonic().endsWith("64")
                && statement.mnemonic().contains("rev_")) {
            int amount = statement.term(1).index() - Term.VGPR;
            Fault.unless(amount % 8 != 7 || amount + 1 < wave.resources.vectors(), "hazard: a shift by the last VGPR");
        }
        slot += statement.mnemonic().equals("s_nop") ? statement.term(0).constant('i') + 1 : 1;
        recent.add(new Issued(statement, List.copyOf(wave.written), slot));
    }

    private int slotsBetween(Issued old, Statement next) {
        String first = old.statement.mnemonic();
        if (first.startsWith("v_mfma") || first.startsWith("v_dot")) {
            boolean touched = Pipeline.overlap(old.written, wave.read) || Pipeline.overlap(old.written, wave.written);
            return !touched || first.equals(next.mnemonic()) ? 0 : first.startsWith("v_dot") ? 3 : passesOf(first) + 2;
        }
        if (old.statement.isVector()) {
            int slots = 0;
            for (Term source : wave.read) {
                if (Pipeline.overlap(old.written, List.of(source))) {
                    slots = Math.max(slots, source.isVector() ? forVgpr(old.statement, next) : forSgpr(source, next));
                }
            }
            return slots;
        }
        if (old.statement.isVectorMemory() && next.isVector() && !first.contains("load")) {
            List<Term> data = old.statement.terms().stream()
                    .filter(term -> term.isVector() && term.width() > 2)
                    .toList();
            return Pipeline.overlap(data, wave.written) ? (later ? 2 : 1) : 0;
        }
        if (first.startsWith("s_setreg") && next.mnemonic().matches("s_[sg]etreg.*")) {
            return 2;
        }
        return next.mnemonic().equals("s_sendmsg") && Pipeline.overlap(old.written, List.of(Term.parse("m0"))) ? 1 : 0;
    }

    /** The fewest that a product of this shape makes on any processor of the kind. */
    private int passesOf(String product) {
        int passes = product.contains("32x32") ? 16 : 8;
        return later && !product.endsWith("_f32") && !product.endsWith("f64") ? passes / 2 : passes;
    }

    private int forSgpr(Term source, Statement reader) {
        String name = reader.mnemonic();
        boolean laneNumber =
                (name.equals("v_readlane_b32") || name.equals("v_writelane_b32")) && source.overlaps(reader.term(2));
        if (laneNumber || (name.startsWith("v_div_fmas") && source.index() == Term.VCC)) {
            return 4;
        }
        return reader.isVectorMemory() ? 5 : later && reader.isVector() ? 2 : 0;
    }

    private int forVgpr(Statement writer, Statement reader) {
        if (reader.has("row_mask") || reader.mnemonic().startsWith("v_mfma")) {
            return 2;
        }
        boolean changesUnit =
                Pipeline.isTranscendental(writer) && reader.isVector() && !Pipeline.isTranscendental(reader);
        boolean partial = !writer.modifiers().getOrDefault("dst_sel", "DWORD").equals("DWORD") && reader.isVector();
        return later && (changesUnit || partial || reader.mnemonic().startsWith("v_read")) ? 1 : 0;
    }

    private void checkClause(Statement statement) {
        boolean member = wave.chip.replaysFaults() && (statement.isScalarLoad() || statement.isVectorMemory());
        if (!member || statement.isScalarLoad() != scalarClause) {
            clauseReads.clear();
            clauseWrites.clear();
        }
        if (member) {
            boolean followsLoad = clauseWrites.stream().anyMatch(terms -> !terms.isEmpty());
            scalarClause = statement.isScalarLoad();
            clauseReads.add(List.copyOf(wave.read));
            clauseWrites.add(List.copyOf(wave.written));
            boolean stores = statement.mnemonic().contains("store")
                    || statement.mnemonic().contains("atomic");
            boolean overwrites = clauseReads.stream()
                    .anyMatch(read -> clauseWrites.stream().anyMatch(written -> Pipeline.overlap(read, written)));
            Fault.unless(!followsLoad || !(stores || overwrites), "hazard: a clause cannot be replayed");
            if (clauseReads.size() > CLAUSE_WINDOW) {
                clauseReads.remove();
                clauseWrites.remove();
            }
        }
    }
}
