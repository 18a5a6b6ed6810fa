package dev.irmill.ir;

/** Where a function's blocks and values stand: the ids that {@link Function#renumber()} would give them. */
public final class Positions {
    /** For a function whose ids are its positions already. */
    public static final Positions IDS = new Positions(new int[0], new Block[0], new int[0]);

    private final int[] ofValues;
    private final Block[] blocks;
    private final int[] ofBlocks;

    private Positions(int[] ofValues, Block[] blocks, int[] ofBlocks) {
        this.ofValues = ofValues;
        this.blocks = blocks;
        this.ofBlocks = ofBlocks;
    }

    public static Positions in(Function function) {
        Positions positions = new Positions(
                new int[function.valueCount()], new Block[function.blockCount()], new int[function.blockCount()]);
        int nextValue = 0;
        for (Argument argument : function.arguments()) {
            positions.ofValues[argument.id] = nextValue++;
        }
        int nextBlock = 0;
        for (Block block = function.firstBlock(); block != null; block = block.next()) {
            positions.blocks[block.id] = block;
            positions.ofBlocks[block.id] = nextBlock++;
            for (Instruction at = block.first(); at != null; at = at.next()) {
                positions.ofValues[at.id] = nextValue++;
            }
        }
        return positions;
    }

    /** It is -1 for all but arguments and instructions. */
    int of(Value value) {
        int id = value.id;
        return id >= 0 && id < ofValues.length ? ofValues[id] : id;
    }

    /** A block of another function, which an address can name, counts by its id. */
    int of(Block block) {
        int id = block.id;
        return id >= 0 && id < blocks.length && blocks[id] == block ? ofBlocks[id] : id;
    }
}
