package dev.irmill.ir;

import java.util.List;

/** The address of a block, for {@code indirectbr}. {@link Block#address} makes one. */
public final class BlockAddress extends Constant {
    private final Symbol function;
    private final Block block;

    BlockAddress(Symbol function, Block block) {
        super(function.type());
        this.function = function;
        this.block = block;
    }

    public Symbol function() {
        return function;
    }

    public Block block() {
        return block;
    }

    @Override
    public List<Constant> operands() {
        return List.of(function);
    }
}
