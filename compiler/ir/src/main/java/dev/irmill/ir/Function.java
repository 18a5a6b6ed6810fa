package dev.irmill.ir;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A function: a declaration, or a list of blocks of which the first is the entry. */
public final class Function extends Global {
    private List<Argument> arguments;
    private final Intrinsic intrinsic;
    private Attributes attributes = Attributes.EMPTY;
    private int callingConvention = CallingConventions.C;
    private @Nullable Constant personality;
    private @Nullable Constant prefixData;
    private @Nullable Constant prologueData;
    private @Nullable String garbageCollector;

    @Nullable
    Block firstBlock;

    @Nullable
    Block lastBlock;

    @Nullable
    EditJournal journal;

    int valueCount;
    int blockCount;
    int instructionCount;
    int controlFlowVersion;
    int placeAmongUnnamed;

    Function(IrModule module, Symbol symbol, FunctionType type) {
        super(module, symbol, type);
        Argument[] made = new Argument[type.parameters().size()];
        for (int i = 0; i < made.length; i++) {
            made[i] = new Argument(this, type.parameters().get(i), i);
        }
        this.arguments = List.of(made);
        this.valueCount = made.length;
        this.intrinsic = Intrinsic.named(name());
    }

    public FunctionType type() {
        return (FunctionType) valueType();
    }

    public Types types() {
        return module().types();
    }

    public List<Argument> arguments() {
        return arguments;
    }

    public Argument argument(int index) {
        return arguments.get(index);
    }

    /**
     * Gives the body new arguments: the pieces in which its parameters arrive. The type and attributes that callers see
     * stay. The former arguments are the caller's to replace, and ids are given anew.
     */
    public void lowerArguments(List<Type> pieces, List<AttributeSet> pieceAttributes) {
        List<Argument> made = new ArrayList<>();
        for (Type piece : pieces) {
            Argument argument = new Argument(this, piece, made.size());
            argument.pieceAttributes = pieceAttributes.get(made.size());
            made.add(argument);
        }
        arguments = List.copyOf(made);
        renumber();
    }

    /** What a pass log calls it. For one without a name, see {@link IrModule#numberUnnamedFunctions}. */
    public String loggedName() {
        return symbol().name == null ? Names.ofUnnamed(placeAmongUnnamed) : Names.display(name());
    }

    /** Which intrinsic this declares, if any. */
    public Intrinsic intrinsic() {
        return intrinsic;
    }

    public boolean has(Attr attribute) {
        return attributes.function().has(attribute);
    }

    /** Whether it asks for small code rather than fast code. */
    public boolean prefersSize() {
        return has(Attr.OPTSIZE) || has(Attr.MINSIZE);
    }

    @Override
    public boolean isDeclaration() {
        return firstBlock == null;
    }

    public Block entry() {
        return Objects.requireNonNull(firstBlock, "a declaration has no entry");
    }

    /** The start of a walk along {@link Block#next()}; null for a declaration. */
    public @Nullable Block firstBlock() {
        return firstBlock;
    }

    /** The blocks as they stand now, in a new list that later changes leave alone. */
    public List<Block> blocks() {
        List<Block> blocks = new ArrayList<>(blockCount);
        for (Block block = firstBlock; block != null; block = block.next()) {
            blocks.add(block);
        }
        return blocks;
    }

    /** The calls of the intrinsics that have a trait, in a new list. */
    public List<Instruction> callsOf(IntrinsicTrait trait) {
        List<Instruction> calls = new ArrayList<>();
        for (Block block = firstBlock; block != null; block = block.next()) {
            for (Instruction at = block.first(); at != null; at = at.next()) {
                if (at.intrinsic().has(trait)) {
                    calls.add(at);
                }
            }
        }
        return calls;
    }

    /** Adds an empty block at the end. */
    public Block addBlock(@Nullable String name) {
        Block block = new Block(name);
        block.appendTo(this);
        return block;
    }

    /** One more than the largest {@link Local#id()}: the size of a side table for values. */
    public int valueCount() {
        return valueCount;
    }

    /** One more than the largest {@link Block#id()}: the size of a side table for blocks. */
    public int blockCount() {
        return blockCount;
    }

    /** The number of instructions that stand in the function now. */
    public int instructionCount() {
        return instructionCount;
    }

    /** Changes whenever an edge, a block or a block's id does, so that an analysis can tell whether it still holds. */
    public int controlFlowVersion() {
        return controlFlowVersion;
    }

    /** Gives blocks and values consecutive ids in the order in which they stand. Side tables become void. */
    public void renumber() {
        blockCount = 0;
        valueCount = arguments.size();
        for (Block block = firstBlock; block != null; block = block.next()) {
            if (block.id != blockCount) {
                block.id = blockCount;
                controlFlowVersion++;
            }
            blockCount++;
            for (Instruction at = block.first(); at != null; at = at.next()) {
                at.id = valueCount++;
            }
        }
    }

    /**
     * Renumbers, and puts each block's predecessors in the order in which they stand. Nothing that a pass can see then
     * depends on how the function came to be as it is.
     */
    public void canonicalize() {
        renumber();
        controlFlowVersion++;
        for (Block block = firstBlock; block != null; block = block.next()) {
            block.forgetEdges();
            for (Instruction at = block.first(); at != null; at = at.next()) {
                at.setSettled(false);
            }
        }
        for (Block block = firstBlock; block != null; block = block.next()) {
            Instruction last = block.last;
            if (last != null && last.successorCount() > 0) {
                last.targets().connect(last);
            }
        }
    }

    /** Has edits noted from now on, or with null no longer. */
    public void setJournal(@Nullable EditJournal journal) {
        this.journal = journal;
    }

    /** False if no block's address was ever taken. */
    public boolean mayHaveBlockAddresses() {
        return symbol().hasBlockAddresses;
    }

    /** Drops every block, which leaves a declaration. */
    public void deleteBody() {
        // Only an address can outlive its block, and has to learn of its end.
        while (mayHaveBlockAddresses() && lastBlock != null) {
            lastBlock.erase();
        }
        firstBlock = null;
        lastBlock = null;
        instructionCount = 0;
        controlFlowVersion++;
        arguments.forEach(argument -> argument.uses = 0);
        personality = null;
        renumber();
    }

    public Attributes attributes() {
        return attributes;
    }

    public void setAttributes(Attributes attributes) {
        this.attributes = attributes;
    }

    /** One of {@link CallingConventions}. */
    public int callingConvention() {
        return callingConvention;
    }

    public void setCallingConvention(int callingConvention) {
        this.callingConvention = callingConvention;
    }

    public @Nullable Constant personality() {
        return personality;
    }

    public void setPersonality(@Nullable Constant personality) {
        this.personality = personality;
    }

    public @Nullable Constant prefixData() {
        return prefixData;
    }

    public void setPrefixData(@Nullable Constant prefixData) {
        this.prefixData = prefixData;
    }

    public @Nullable Constant prologueData() {
        return prologueData;
    }

    public void setPrologueData(@Nullable Constant prologueData) {
        this.prologueData = prologueData;
    }

    public @Nullable String garbageCollector() {
        return garbageCollector;
    }

    public void setGarbageCollector(@Nullable String garbageCollector) {
        this.garbageCollector = garbageCollector;
    }
}
