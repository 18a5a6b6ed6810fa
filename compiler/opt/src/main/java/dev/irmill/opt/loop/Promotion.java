package dev.irmill.opt.loop;

import dev.irmill.ir.Attachments;
import dev.irmill.ir.Block;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.Instructions;
import dev.irmill.ir.IrBuilder;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import dev.irmill.opt.memory.AliasAnalysis;
import dev.irmill.opt.memory.Dereferenceable;
import dev.irmill.opt.memory.Location;
import dev.irmill.opt.memory.TypeTag;
import dev.irmill.opt.pass.PassContext;
import dev.irmill.opt.pass.Rewrite;
import dev.irmill.opt.recurrence.Evolution;
import dev.irmill.opt.recurrence.LoopBody;
import dev.irmill.opt.ssa.Phis;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a location that a loop reads and writes in a register, as part of {@code licm}.
 *
 * <p>The stores move to the exits only if one is sure to run, or no other thread can see the location: a store that the
 * program did not have could be a race. Otherwise they stay, and only the loads go.
 */
final class Promotion implements LoopPass {
    private static final int MAX_ACCESSES = 100;
    private static final int MAX_LOCATIONS = 8;

    /** @param model an access whose alignment and type the new ones may take */
    private record Variable(Location location, List<Instruction> accesses, Instruction model, boolean sinksStores) {}

    @Override
    public @Nullable Runnable plan(Evolution evolution, PassContext context) {
        LoopBody body = evolution.body();
        if (body.mayStop()
                || body.hasCalls()
                || !body.canRepeat()
                || body.accesses().size() > MAX_ACCESSES) {
            return null;
        }
        List<Variable> variables = new ArrayList<>();
        Set<Instruction> seen = new HashSet<>();
        for (Instruction store : body.accesses()) {
            if (store.is(Opcode.STORE) && variables.size() < MAX_LOCATIONS && !seen.contains(store)) {
                Variable variable = variableOf(store, body, seen, context);
                if (variable != null) {
                    variables.add(variable);
                }
            }
        }
        return variables.isEmpty() ? null : () -> variables.forEach(variable -> promote(variable, body, context));
    }

    private static @Nullable Variable variableOf(
            Instruction store, LoopBody body, Set<Instruction> seen, PassContext context) {
        AliasAnalysis alias = context.get(AliasAnalysis.ANALYSIS);
        Location location = alias.locationOf(store);
        if (body.defines(location.base().resolve())
                || !store.isSimpleAccess()
                || store.accessType().isAggregate()) {
            return null;
        }
        List<Instruction> own = body.accesses().stream()
                .filter(access -> isSamePlace(access, store, alias))
                .toList();
        seen.addAll(own);
        boolean alike = own.stream()
                .allMatch(access -> TypeTag.areSame(access, store)
                        && Objects.equals(alias.locationOf(access).scopes(), location.scopes()));
        Location watched = alike ? location : location.untagged();
        boolean readByOthers = false;
        for (Instruction other : body.accesses()) {
            if (!own.contains(other)) {
                if (alias.mayWrite(other, watched)) {
                    return null;
                }
                readByOthers |= alias.mayRead(other, watched);
            }
        }
        LoopSummary summary = new LoopSummary(body.loop(), context.loops());
        Instruction model = null;
        boolean mayStore = location.object().is(Opcode.ALLOCA) && alias.isPrivate(location.object());
        for (Instruction access : own) {
            boolean sure = summary.isSureToRun(access.block());
            mayStore |= sure && access.is(Opcode.STORE);
            if (sure
                    || Dereferenceable.canLoad(
                            access.pointer(), access.accessType(), access.alignment(), context.layout())) {
                model = access;
            }
        }
        boolean sinks = mayStore && !readByOthers;
        boolean gains = sinks || own.stream().anyMatch(access -> access.is(Opcode.LOAD));
        return model != null && gains ? new Variable(watched, own, model, sinks) : null;
    }

    private static boolean isSamePlace(Instruction access, Instruction store, AliasAnalysis alias) {
        return (access.is(Opcode.LOAD) || access.is(Opcode.STORE))
                && access.isSimpleAccess()
                && access.accessType() == store.accessType()
                && alias.locationOf(store).covers(alias.locationOf(access));
    }

    private static void promote(Variable variable, LoopBody body, PassContext context) {
        Instruction model = variable.model();
        IrBuilder builder = IrBuilder.folding(context.function().module())
                .before(body.entering().terminator());
        Value pointer = builder.offset(
                variable.location().base().resolve(), variable.location().offset(), 0);
        Attachments metadata = variable.location().tag() == null
                ? Attachments.NONE
                : model.metadata().only(Set.of("tbaa"));
        Instruction first = builder.load(model.accessType(), pointer, model.alignment());
        first.setMetadata(metadata);

        Map<Block, Value> atEnd = new HashMap<>(Map.of(body.entering(), first));
        List<Instruction> phis = new ArrayList<>();
        for (Block block : body.blocks()) {
            atEnd.put(block, rewrite(block, atStart(block, first.type(), atEnd, phis), variable));
        }
        for (Block exit : variable.sinksStores() ? LoopForm.exitsOf(body) : Set.<Block>of()) {
            Value last = atStart(exit, first.type(), atEnd, phis);
            builder.before(exit.insertionPoint())
                    .store(last, pointer, model.alignment())
                    .setMetadata(metadata);
        }
        for (Instruction phi : phis) {
            phi.block()
                    .predecessors()
                    .forEach(source -> phi.addIncoming(Objects.requireNonNull(atEnd.get(source)), source));
        }
        phis.forEach(Phis::removeIfTrivial);
        context.fired(variable.sinksStores() ? Rewrite.PROMOTE_LOCATION : Rewrite.PROMOTE_LOADS);
    }

    private static Value atStart(Block block, Type type, Map<Block, Value> atEnd, List<Instruction> phis) {
        Block only = block.singlePredecessor();
        if (only != null) {
            return Objects.requireNonNull(atEnd.get(only));
        }
        Instruction phi = block.prepend(Instructions.phi(type));
        phis.add(phi);
        return phi;
    }

    /** Returns the value at the block's end. */
    private static Value rewrite(Block block, Value initial, Variable variable) {
        Value current = initial;
        for (Instruction access : variable.accesses()) {
            if (access.isErased() || access.block() != block) {
                continue;
            }
            if (access.is(Opcode.LOAD)) {
                access.replaceWith(current);
            } else {
                current = access.operand(0);
                if (variable.sinksStores()) {
                    access.erase();
                }
            }
        }
        return current;
    }
}
