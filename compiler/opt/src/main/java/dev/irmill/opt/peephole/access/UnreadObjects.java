package dev.irmill.opt.peephole.access;

import dev.irmill.ir.Block;
import dev.irmill.ir.Builtins;
import dev.irmill.ir.Effects;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Opcode;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.peephole.rewriter.Rewriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Erases allocas and heap blocks that are only written to, with all that writes, marks or frees them. */
public final class UnreadObjects {
    private final Rewriter rewriter;
    private final List<Instruction> objects = new ArrayList<>();

    public UnreadObjects(Rewriter rewriter) {
        this.rewriter = rewriter;
    }

    /** Takes note of an instruction if it makes an object, and returns whether it does. */
    public boolean notice(Instruction instruction) {
        boolean makes = instruction.opcode() == Opcode.ALLOCA
                || (instruction.opcode() == Opcode.CALL && allocates(instruction));
        if (makes) {
            objects.add(instruction);
        }
        return makes;
    }

    private static boolean allocates(Instruction call) {
        if (!call.type().isPointer()) {
            return false;
        }
        return switch (Builtins.nameOf(call)) {
            case "malloc", "calloc" -> true;
            default -> false;
        };
    }

    /** Deals with the objects noticed since the last time, in one walk over the function. */
    public void erase() {
        if (objects.isEmpty()) {
            return;
        }
        // For each pointer into a candidate, the candidate.
        @Nullable Instruction[] owners = new Instruction[rewriter.function().valueCount()];
        for (Instruction object : objects) {
            owners[object.id()] = object;
        }
        objects.clear();
        int[] unexplainedUses = new int[owners.length];
        List<Instruction> parts = new ArrayList<>();
        for (Block block : rewriter.dominators().reversePostOrder()) {
            for (Instruction at = block.first(); at != null; at = at.next()) {
                Instruction owner = owners[at.id()];
                if (owner == null) {
                    owner = servedObject(at, owners);
                    if (owner == null) {
                        continue;
                    }
                    owners[at.id()] = owner;
                    unexplainedUses[owner.id()]--;
                }
                unexplainedUses[owner.id()] += at.useCount();
                parts.add(at);
            }
        }
        for (int i = parts.size() - 1; i >= 0; i--) {
            Instruction part = parts.get(i);
            if (unexplainedUses[Objects.requireNonNull(owners[part.id()]).id()] == 0) {
                rewriter.erase(part);
                rewriter.fired(Rewrite.UNREAD_OBJECT);
            }
        }
        rewriter.eraseReleased();
    }

    /** The candidate that this instruction only points into, writes to or frees. */
    private static @Nullable Instruction servedObject(Instruction user, @Nullable Instruction[] owners) {
        int index = user.opcode() == Opcode.STORE ? 1 : 0;
        Instruction owner = index < user.operandCount() && user.operand(index) instanceof Instruction pointer
                ? owners[pointer.id()]
                : null;
        if (owner == null || !user.operand(index).type().isPointer()) {
            return null;
        }
        boolean serves = switch (user.opcode()) {
            case GEP, ADDRSPACECAST -> true;
            case STORE -> user.isSimpleAccess();
            case CALL -> {
                Intrinsic intrinsic = user.intrinsic();
                boolean writes = intrinsic.isMemoryCopy() || intrinsic.isMemorySet();
                yield intrinsic.isLifetimeMarker()
                        || (writes && !Effects.isVolatileMemoryIntrinsic(user))
                        || (user.type().isVoid() && Builtins.nameOf(user).equals("free"));
            }
            default -> false;
        };
        return serves ? owner : null;
    }
}
