package dev.irmill.opt.memory;

import dev.irmill.ir.Argument;
import dev.irmill.ir.Attr;
import dev.irmill.ir.Block;
import dev.irmill.ir.ConstantInt;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Effects;
import dev.irmill.ir.GepOffset;
import dev.irmill.ir.GlobalVariable;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Local;
import dev.irmill.ir.MemoryEffects;
import dev.irmill.ir.MetadataNode;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.PointerType;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.opt.analysis.Pointers;
import dev.irmill.opt.machine.Machine;
import dev.irmill.opt.pass.Analysis;
import dev.irmill.opt.pass.PassContext;
import java.util.Arrays;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether two pieces of memory can overlap, and what an instruction may do to one. It goes by offsets from a
 * common base, by distinct objects, by objects whose address never escapes, by the source language's types, and by
 * scopes.
 *
 * <p>An SSA value stands for one address in a query: both sides must be seen in the same iteration of any loop that
 * defines their base.
 */
public final class AliasAnalysis {
    public static final Analysis<AliasAnalysis> ANALYSIS = new Analysis<>() {
        @Override
        public AliasAnalysis compute(PassContext context) {
            return new AliasAnalysis(context);
        }

        @Override
        public boolean agree(AliasAnalysis kept, AliasAnalysis fresh) {
            return kept.agreesWith(fresh);
        }
    };

    private final PassContext context;
    private final DataLayout layout;
    private final TypeTag.Table tags;
    private final Scopes.Reader scopes;
    private @Nullable Location[] locations;
    private @Nullable Captures captures;

    private AliasAnalysis(PassContext context) {
        this.context = context;
        this.layout = context.layout();
        this.tags = context.shared(TypeTag.Table.class, TypeTag.Table::new);
        this.scopes = new Scopes.Reader(context);
        this.locations = new Location[context.function().valueCount()];
    }

    private boolean agreesWith(AliasAnalysis fresh) {
        for (Block block : context.function().blocks()) {
            for (Instruction access : block) {
                Location known = access.id() < locations.length ? locations[access.id()] : null;
                if (known != null && !known.equals(fresh.locationOf(access))) {
                    return false;
                }
            }
        }
        return captures == null || Captures.ANALYSIS.agree(captures, fresh.context.get(Captures.ANALYSIS));
    }

    /** What a load or store accesses, or what a memcpy or memset writes. */
    public Location locationOf(Instruction access) {
        Location known = access.id() < locations.length ? locations[access.id()] : null;
        return known != null ? known : refresh(access);
    }

    /** The same, worked out anew because the access's pointer may have been simplified. */
    public Location refresh(Instruction access) {
        Location location;
        if (access.opcode() == Opcode.CALL) {
            location = bulkSide(access, 0);
        } else {
            Type type = access.accessType();
            MetadataNode tag = access.metadata().get("tbaa");
            long size = type.isScalable() ? Location.ANYWHERE : layout.storeSize(type);
            location = at(access.pointer(), size, tag == null ? null : tags.of(tag))
                    .in(scopes.of(access));
        }
        if (access.id() >= locations.length) {
            locations = Arrays.copyOf(locations, access.id() * 2);
        }
        locations[access.id()] = location;
        return location;
    }

    /** The destination (0) or source (1) of a memcpy, memmove or memset. */
    public Location bulkSide(Instruction call, int side) {
        long size = call.operand(2) instanceof ConstantInt length && length.unsigned() == (int) length.unsigned()
                ? Math.max(Location.ANYWHERE, length.unsigned())
                : Location.ANYWHERE;
        return at(call.operand(side), size, null);
    }

    /** Any part of the object behind a pointer, as the type that a load or store has. */
    public Location around(Value pointer, Instruction access) {
        return at(pointer, Location.ANYWHERE, locationOf(access).tag())
                .in(locationOf(access).scopes());
    }

    Location at(Value pointer, long size, @Nullable TypeTag tag) {
        Pointers.Displaced address = Pointers.strip(pointer, layout);
        return new Location(address.base(), address.offset(), size, Captures.objectOf(pointer), tag, null);
    }

    public boolean mayOverlap(Location first, Location second) {
        if (first.base().resolve() == second.base().resolve()) {
            long distance = Pointers.wrap(second.offset() - first.offset(), first.base(), layout);
            return first.size() == Location.ANYWHERE
                    || second.size() == Location.ANYWHERE
                    || (distance < first.size() && -distance < second.size());
        }
        if (areInSeparateMemories(first.base().type(), second.base().type())) {
            return false;
        }
        if (first.tag() != null && second.tag() != null && !first.tag().mayOverlap(second.tag())) {
            return false;
        }
        if (first.scopes() != null
                && second.scopes() != null
                && (first.scopes().avoids(second.scopes()) || second.scopes().avoids(first.scopes()))) {
            return false;
        }
        Value one = first.object().resolve();
        Value other = second.object().resolve();
        if (one == other || GepOffset.isGep(one) || GepOffset.isGep(other)) {
            return true;
        }
        return !isApartFrom(one, other) && !isApartFrom(other, one);
    }

    /** A GPU's LDS (3) and private memory (5) are reached through their own address space, or through the flat one. */
    private boolean areInSeparateMemories(Type first, Type second) {
        if (first == second || !(first instanceof PointerType one && second instanceof PointerType other)) {
            return false;
        }
        Set<Integer> spaces = Set.of(one.addressSpace(), other.addressSpace());
        return context.machine().kind() == Machine.Kind.GPU
                && !spaces.contains(0)
                && (spaces.contains(3) || spaces.contains(5));
    }

    private boolean isApartFrom(Value object, Value other) {
        if (isOwnObject(object)) {
            return other instanceof Argument || other instanceof Symbol || isOwnObject(other) || isPrivate(object);
        }
        return isVariable(object) && isVariable(other);
    }

    private static boolean isVariable(Value object) {
        return object instanceof Symbol symbol && symbol.asVariable() != null;
    }

    /** Whether the object is distinct from all that existed, or could be named, when the function was entered. */
    private static boolean isOwnObject(Value object) {
        if (object instanceof Argument argument) {
            return argument.attributes().has(Attr.NOALIAS)
                    || argument.attributes().has(Attr.BYVAL);
        }
        if (!(object instanceof Instruction made)) {
            return false;
        }
        return made.opcode() == Opcode.ALLOCA
                || (made.opcode().isCall()
                        && made.callSite().attributes().result().has(Attr.NOALIAS));
    }

    /** Whether only GEPs on the object, and calls that are given one, can reach it. */
    public boolean isPrivate(Value object) {
        if (!isOwnObject(object)) {
            return false;
        }
        if (captures == null) {
            captures = context.get(Captures.ANALYSIS);
        }
        return !captures.isCaptured((Local) object);
    }

    public boolean mayWrite(Instruction instruction, Location location) {
        return mayAccess(instruction, location, MemoryEffects.WRITE) && !isConstant(location);
    }

    public boolean mayRead(Instruction instruction, Location location) {
        return mayAccess(instruction, location, MemoryEffects.READ);
    }

    private static boolean isConstant(Location location) {
        GlobalVariable variable = location.object() instanceof Symbol symbol ? symbol.asVariable() : null;
        return variable != null && variable.isConstant();
    }

    private boolean mayAccess(Instruction instruction, Location location, int access) {
        Opcode opcode = instruction.opcode();
        if (opcode == Opcode.LOAD || opcode == Opcode.STORE) {
            if (!instruction.isSimpleAccess()) {
                return isShared(location) || mayOverlap(locationOf(instruction), location);
            }
            return (opcode == Opcode.STORE) == (access == MemoryEffects.WRITE)
                    && mayOverlap(locationOf(instruction), location);
        }
        return opcode.isCall() ? callMayAccess(instruction, location, access) : Effects.mayWrite(instruction);
    }

    private boolean isShared(Location location) {
        return !isPrivate(location.object().resolve());
    }

    private boolean callMayAccess(Instruction call, Location location, int access) {
        Intrinsic intrinsic = call.intrinsic();
        if ((intrinsic.isMemoryCopy() || intrinsic.isMemorySet()) && !Effects.isVolatileMemoryIntrinsic(call)) {
            return access == MemoryEffects.WRITE
                    ? mayOverlap(locationOf(call), location)
                    : intrinsic.isMemoryCopy() && mayOverlap(bulkSide(call, 1), location);
        }
        if (intrinsic.isLifetimeMarker()) {
            return access == MemoryEffects.WRITE && mayOverlap(at(call.operand(0), Location.ANYWHERE, null), location);
        }
        MemoryEffects effects = Effects.ofCall(call);
        boolean reachesOthers = (effects.other() & access) != 0;
        if (reachesOthers
                && (intrinsic == Intrinsic.STACKRESTORE || call.callHas(Attr.RETURNS_TWICE) || isShared(location))) {
            return true;
        }
        for (int i = 0; i < call.argumentCount(); i++) {
            Value argument = call.operand(i);
            if (argument.type().scalar().isPointer()
                    && (accessThrough(call, i, effects) & access) != 0
                    && (argument.type().isVector() || mayOverlap(at(argument, Location.ANYWHERE, null), location))) {
                return true;
            }
        }
        return false;
    }

    /** What a call may do to the memory that one of its arguments points to. */
    public static int accessThrough(Instruction call, int argument, MemoryEffects effects) {
        if (call.argumentHas(argument, Attr.BYVAL)) {
            return MemoryEffects.READ;
        }
        if (call.argumentHas(argument, Attr.READNONE)) {
            return 0;
        }
        int allowed = call.argumentHas(argument, Attr.READONLY) ? MemoryEffects.READ : MemoryEffects.READ_WRITE;
        return effects.arguments() & allowed;
    }
}
