package dev.irmill.amdgpu.emulator;

/** Executes the moves between lanes: DPP, the permutations of rows, and those through the crossbar of LDS. */
final class CrossLaneUnit {
    private final Wave wave;

    CrossLaneUnit(Wave wave) {
        this.wave = wave;
    }

    /** The first source of a DPP instruction. A lane that is not to be written gets -1. */
    long[] shifted(Statement statement, long[] source) {
        long[] values = new long[wave.lanes];
        for (int lane = 0; lane < wave.lanes; lane++) {
            int from = sourceOf(statement, lane);
            boolean enabled = (statement.modifier("row_mask", 0) >> (lane / 16)
                            & statement.modifier("bank_mask", 0) >> (lane / 4 % 4)
                            & 1)
                    != 0;
            boolean valid = from >= 0 && from < wave.lanes && wave.isActive(from);
            values[lane] = !enabled ? -1 : valid ? source[from] : statement.has("bound_ctrl") ? 0 : -1;
        }
        return values;
    }

    private int sourceOf(Statement statement, int lane) {
        int row = lane & ~15;
        int within = lane & 15;
        String pattern = statement.modifiers().keySet().stream()
                .filter(name -> name.matches("quad_perm|wave_.*|row_(?!mask).*"))
                .findFirst()
                .orElseThrow();
        int count = pattern.equals("quad_perm") ? 0 : statement.modifier(pattern, 0);
        return switch (pattern) {
            case "quad_perm" -> (lane & ~3) + statement.entry(pattern, lane & 3, 0);
            case "row_shl" -> within + count < 16 ? lane + count : -1;
            case "row_shr" -> within >= count ? lane - count : -1;
            case "row_ror" -> row + ((within - count) & 15);
            case "row_mirror" -> lane ^ 15;
            case "row_half_mirror" -> lane ^ 7;
            case "row_share", "row_newbcast" -> row + count;
            case "row_xmask" -> lane ^ count;
            case "row_bcast" -> count == 15 ? row - 1 : lane >= 32 ? 31 : -1;
            case "wave_shl" -> lane + 1;
            case "wave_shr" -> lane - 1;
            case "wave_rol" -> (lane + 1) % wave.lanes;
            default -> (lane + wave.lanes - 1) % wave.lanes;
        };
    }

    long[] permuteRows(Statement statement) {
        long[] result = wave.read(statement.term(0), 'i');
        long[] source = wave.read(statement.term(1), 'i');
        long selectors = wave.read(statement.term(3), 'i')[0] << 32 | wave.read(statement.term(2), 'i')[0];
        int across = statement.mnemonic().contains("x16") ? 16 : 0;
        for (int lane = 0; lane < wave.lanes; lane++) {
            int from = ((lane & ~15) ^ across) + (int) (selectors >> (4 * (lane & 15)) & 15);
            if (wave.isActive(from) || statement.entry("op_sel", 0, 0) == 1) {
                result[lane] = source[from];
            } else if (statement.entry("op_sel", 1, 0) == 1) {
                result[lane] = 0;
            }
        }
        return result;
    }

    /** What the lanes get from {@code ds_permute}, {@code ds_bpermute} or {@code ds_swizzle}. */
    long[] throughLds(Statement statement) {
        long[] addresses = wave.read(statement.term(1), 'i');
        long[] data = wave.read(statement.term(statement.terms().size() - 1), 'i');
        long[] result = new long[wave.lanes];
        boolean swizzle = statement.mnemonic().equals("ds_swizzle_b32");
        for (int lane = 0; lane < wave.lanes; lane++) {
            int other = swizzle
                    ? swizzled(statement, lane)
                    : (int) ((addresses[lane] + statement.modifier("offset", 0)) / 4 % wave.lanes);
            if (!statement.mnemonic().equals("ds_permute_b32")) {
                result[lane] = wave.isActive(other) ? data[other] : 0;
            } else if (wave.isActive(lane)) {
                result[other] = data[lane];
            }
        }
        return result;
    }

    private static int swizzled(Statement statement, int lane) {
        String[] words = statement.modifiers().get("offset").split("[(,)]", -1);
        return switch (words[1]) {
            case "SWAP" -> lane ^ Integer.parseInt(words[2]);
            case "REVERSE" -> lane ^ (Integer.parseInt(words[2]) - 1);
            case "BROADCAST" -> (lane & -Integer.parseInt(words[2])) + Integer.parseInt(words[3]);
            case "QUAD_PERM" -> (lane & ~3) + Integer.parseInt(words[2 + (lane & 3)]);
            default -> throw new Fault("this swizzle is not emulated");
        };
    }
}
