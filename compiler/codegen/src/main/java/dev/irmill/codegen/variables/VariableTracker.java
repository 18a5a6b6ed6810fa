package dev.irmill.codegen.variables;

import dev.irmill.codegen.dwarf.Scopes;
import dev.irmill.codegen.mir.MachineFunction;
import dev.irmill.codegen.regalloc.Recipes;
import dev.irmill.codegen.regalloc.RegisterFile;
import dev.irmill.ir.DataLayout;
import dev.irmill.ir.Function;
import dev.irmill.ir.debug.Records;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Follows one function's variables through a back end. It only watches, so the code is the same without it.
 *
 * <p>The steps come in the order of the methods. Before selection, {@link VariableFlow} finds the IR value of each
 * variable at each instruction. After allocation, {@link RegisterFlow} finds where that value is. A variable for which
 * either finds nothing is optimized out there.
 */
public final class VariableTracker {
    private final Scopes scopes;
    private final DataLayout layout;
    private final Bindings bindings;
    private final SourcePoints source;
    private final BitSet wanted = new BitSet();
    private final Contents arriving = new Contents();
    private @Nullable RegisterFlow flow;
    private @Nullable MachinePoints points;

    private VariableTracker(Function function, Scopes scopes) {
        Records.normalize(function);
        this.scopes = scopes;
        this.layout = function.module().layout();
        this.bindings = new Bindings(function, scopes);
        this.source = new SourcePoints(function, scopes, bindings);
    }

    /** Call it when the IR no longer changes. Null if the function has no debug information. */
    public static @Nullable VariableTracker beforeSelection(Function function) {
        Scopes scopes = Scopes.of(function);
        return scopes == null ? null : new VariableTracker(function, scopes);
    }

    public void afterSelection(Home.Directory directory) {
        source.restore();
        for (Binding binding : bindings.all()) {
            List<Formula> formulas = Formula.allOf(binding.record, directory, layout);
            binding.formulas = formulas;
            for (Formula formula : formulas) {
                for (Home home : formula.homes()) {
                    if (home instanceof Home.Register register) {
                        wanted.set(register.virtual());
                    }
                }
            }
        }
        for (Tracked variable : bindings.variables()) {
            variable.isAtHome = homeOf(variable) != null;
        }
        directory.arrivals().forEach((register, virtual) -> arriving.add(virtual, register));
    }

    private static @Nullable Piece homeOf(Tracked variable) {
        Binding only = variable.permanent.size() == 1 ? variable.permanent.get(0) : null;
        return only != null && only.expression.fragment() == null ? Piece.find(only, new Contents()) : null;
    }

    public void beforeAllocation(MachineFunction function, RegisterFile file, Recipes recipes) {
        flow = new RegisterFlow(function, file, recipes, wanted);
    }

    public void afterAllocation(MachineFunction function) {
        Objects.requireNonNull(flow).solve(arriving);
        points = new MachinePoints(function, source, flow);
    }

    /** The encoder then tells the result where each instruction has come to stand. */
    public Ranges beforeEncoding(MachineFunction function, DebugTarget target) {
        for (Tracked variable : bindings.variables()) {
            Piece home = variable.isAtHome ? homeOf(variable) : null;
            if (home != null) {
                variable.whereabouts.setHome(LocationWriter.of(List.of(home), target, layout));
            }
        }
        return new Ranges(
                function, scopes, target, Objects.requireNonNull(points).finish(target));
    }
}
