package dev.irmill.codegen.variables;

import dev.irmill.codegen.dwarf.Scope;
import dev.irmill.codegen.dwarf.Scopes;
import dev.irmill.ir.Constant;
import dev.irmill.ir.DebugRecord;
import dev.irmill.ir.Function;
import dev.irmill.ir.MetadataNode;
import dev.irmill.ir.Value;
import dev.irmill.ir.debug.Expression;
import dev.irmill.ir.debug.Records;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The variables that a function's records name, and one {@link Binding} for each thing that they say. */
final class Bindings {
    private record Key(Tracked variable, String kind, List<Value> values, Expression expression) {}

    /**
     * The effect of one record.
     *
     * @param binding null if that part is not known from here on
     */
    record Assignment(
            Tracked variable,
            Expression.@Nullable Fragment part,
            @Nullable Binding binding) {}

    private final Map<DebugRecord.Variable, Tracked> variables = new LinkedHashMap<>();
    private final Map<Key, Binding> bindings = new HashMap<>();
    private final IdentityHashMap<DebugRecord, Assignment> assignments = new IdentityHashMap<>();
    private final Map<Scope, List<Tracked>> byScope = new HashMap<>();

    /** The records must be {@link Records#normalize normal}. */
    Bindings(Function function, Scopes scopes) {
        Map<Tracked, List<Assignment>> values = new HashMap<>();
        Set<Binding> declares = new LinkedHashSet<>();
        Records.forEach(function, (at, record) -> {
            Scope scope = scopes.of(record.variable());
            if (scope == null) {
                return;
            }
            Tracked variable = variables.computeIfAbsent(record.variable(), key -> track(key.node(), scope));
            Assignment assignment = assignmentOf(record, variable);
            assignments.put(record, assignment);
            if (record.isDeclare() && assignment.binding() != null) {
                declares.add(assignment.binding());
            } else {
                values.computeIfAbsent(variable, key -> new ArrayList<>()).add(assignment);
            }
        });
        for (Binding declare : declares) {
            Expression.Fragment part = declare.expression.fragment();
            List<Assignment> others = values.computeIfAbsent(declare.variable, key -> new ArrayList<>());
            if (others.stream().noneMatch(other -> Expression.Fragment.overlap(part, other.part()))) {
                declare.variable.permanent.add(declare);
            } else {
                // With two addresses, the one that holds depends on the way there.
                declare.variable.permanent.removeIf(
                        other -> Expression.Fragment.overlap(part, other.expression.fragment()));
            }
            others.add(new Assignment(declare.variable, part, declare));
        }
    }

    private Tracked track(MetadataNode node, Scope scope) {
        Tracked variable = new Tracked(scope.variable(node), variables.size());
        byScope.computeIfAbsent(scope, key -> new ArrayList<>()).add(variable);
        return variable;
    }

    private Assignment assignmentOf(DebugRecord record, Tracked variable) {
        Expression expression = Expression.of(record.expression());
        if (expression == null) {
            return new Assignment(variable, null, null);
        }
        boolean isKnown = true;
        for (Value value : record.values()) {
            isKnown &= !(value instanceof Constant constant && constant.isUndefOrPoison());
        }
        return new Assignment(variable, expression.fragment(), isKnown ? intern(record, variable, expression) : null);
    }

    private Binding intern(DebugRecord record, Tracked variable, Expression expression) {
        Key key = new Key(variable, record.kind(), record.values(), expression);
        return bindings.computeIfAbsent(key, unused -> new Binding(record, variable, expression));
    }

    /** The same part of the same variable, computed in the same way of another value. */
    Binding withValue(Binding binding, Value value) {
        return intern(binding.record.withValues(List.of(value)), binding.variable, binding.expression);
    }

    /** Null for a record of another function's variable. */
    @Nullable
    Assignment of(DebugRecord record) {
        return assignments.get(record);
    }

    Collection<Tracked> variables() {
        return variables.values();
    }

    Collection<Binding> all() {
        return bindings.values();
    }

    List<Tracked> declaredIn(Scope scope) {
        return byScope.getOrDefault(scope, List.of());
    }
}
