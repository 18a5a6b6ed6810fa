package dev.irmill.opt.ipo;

import dev.irmill.ir.Block;
import dev.irmill.ir.Constant;
import dev.irmill.ir.ConstantAggregate;
import dev.irmill.ir.Function;
import dev.irmill.ir.GlobalVariable;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Symbol;
import dev.irmill.ir.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Who calls whom among a module's definitions, as layers: a function's callees lie in lower layers, except where a call
 * closes a cycle. Functions of one layer can be optimized side by side, and can read any function of a lower one.
 */
public final class CallGraph {
    private static final int UNSEEN = -2;
    private static final int ON_PATH = -1;
    private static final int MAX_METHODS = 8;

    private static final class Node {
        final Function function;
        final List<Node> callees = new ArrayList<>();
        int references;
        int referencesInCalls;
        boolean closesCycle;
        int layer = UNSEEN;
        int nextCallee;

        @Nullable
        Function lastCaller;

        @Nullable
        CalleeSummary summary;

        Node(Function function) {
            this.function = function;
        }
    }

    private final Map<Function, Node> nodes = new LinkedHashMap<>();
    private final List<List<Function>> layers = new ArrayList<>();

    public CallGraph(IrModule module) {
        for (Function function : module.definitions()) {
            nodes.put(function, new Node(function));
        }
        SymbolUses references = new SymbolUses(symbol -> {
            Node node = nodes.get(symbol.asFunction());
            if (node != null) {
                node.references++;
            }
        });
        module.globals().forEach(references::walkHeader);
        for (Node node : nodes.values()) {
            findCallees(node, references);
        }
        for (Node node : nodes.values()) {
            if (node.layer == UNSEEN) {
                assignLayers(node);
            }
        }
    }

    /**
     * A function whose address is passed on, alone or in a small constant table, counts as a callee: inlining often
     * turns that into a call.
     */
    private void findCallees(Node caller, SymbolUses references) {
        for (Block block = caller.function.firstBlock(); block != null; block = block.next()) {
            for (Instruction at = block.first(); at != null; at = at.next()) {
                for (int i = 0; i < at.operandCount(); i++) {
                    Value operand = at.operand(i);
                    references.walk(operand);
                    if (at.opcode().isCall() && operand instanceof Symbol symbol) {
                        addCallees(caller, symbol);
                    }
                }
            }
        }
        // A cycle is cut at the call that leads back to where the search came in. Coming in by large functions first
        // leaves the small ones below their callers, where they can be inlined.
        caller.callees.sort((a, b) -> Integer.compare(b.function.instructionCount(), a.function.instructionCount()));
    }

    private void addCallees(Node caller, Symbol symbol) {
        Node callee = nodes.get(symbol.asFunction());
        GlobalVariable table = symbol.asVariable();
        if (callee != null) {
            callee.referencesInCalls++;
            addEdge(caller, callee);
        } else if (table != null
                && table.isConstant()
                && table.initializer() instanceof ConstantAggregate methods
                && methods.operands().size() <= MAX_METHODS) {
            for (Constant entry : methods.operands()) {
                Node method = entry instanceof Symbol address ? nodes.get(address.asFunction()) : null;
                if (method != null) {
                    addEdge(caller, method);
                }
            }
        }
    }

    private static void addEdge(Node caller, Node callee) {
        if (callee.lastCaller != caller.function) {
            callee.lastCaller = caller.function;
            caller.callees.add(callee);
        }
    }

    private void assignLayers(Node root) {
        Deque<Node> path = new ArrayDeque<>();
        root.layer = ON_PATH;
        path.push(root);
        while (!path.isEmpty()) {
            Node node = path.element();
            if (node.nextCallee < node.callees.size()) {
                Node callee = node.callees.get(node.nextCallee++);
                callee.closesCycle |= callee.layer == ON_PATH;
                if (callee.layer == UNSEEN) {
                    callee.layer = ON_PATH;
                    path.push(callee);
                }
                continue;
            }
            int layer = 0;
            for (Node callee : node.callees) {
                layer = Math.max(layer, callee.layer + 1);
            }
            node.layer = layer;
            if (layer == layers.size()) {
                layers.add(new ArrayList<>());
            }
            layers.get(layer).add(path.pop().function);
        }
    }

    /** The definitions, lowest layer first. */
    public List<List<Function>> layers() {
        return layers;
    }

    /** Whether only functions of higher layers name this one, so that none of its own layer can come to call it. */
    public boolean isSeenOnlyFromAbove(Function function) {
        Node node = nodes.get(function);
        return node != null && !node.closesCycle && node.references == node.referencesInCalls;
    }

    /** What is known of a callee that is finished before this caller starts; null for any other. */
    @Nullable
    CalleeSummary finished(Function callee, Function caller) {
        Node node = nodes.get(callee);
        Node from = nodes.get(caller);
        if (node == null || from == null || node.layer >= from.layer) {
            return null;
        }
        synchronized (node) {
            if (node.summary == null) {
                node.summary = CalleeSummary.of(callee);
            }
            return node.summary;
        }
    }

    /** Whether the callee had one reference when the graph was built, in this caller, and can go once that does. */
    boolean isOnlyUse(Function callee, Function caller) {
        Node node = nodes.get(callee);
        return node != null
                && node.references == 1
                && node.referencesInCalls == 1
                && node.lastCaller == caller
                && callee.linkage().isLocal();
    }
}
