package dev.irmill.codegen;

import dev.irmill.ir.Attr;
import dev.irmill.ir.Block;
import dev.irmill.ir.Function;
import dev.irmill.ir.Global;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Linkage;
import dev.irmill.ir.Symbol;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Keeps the bodies of {@code available_externally alwaysinline} functions that are still called, as at {@code -O0}. No
 * library need define a function that is always inlined, so its calls go to a local copy. Its address stays that of the
 * external definition, which is the same in every module.
 */
public final class LocalCopies {
    private LocalCopies() {}

    public static void make(IrModule module) {
        Map<Symbol, List<Instruction>> calls = new LinkedHashMap<>();
        List<Function> definitions = module.definitions();
        if (definitions.stream().noneMatch(LocalCopies::isCandidate)) {
            return;
        }
        Deque<Function> work = new ArrayDeque<>(definitions);
        work.removeIf(function -> function.linkage() == Linkage.AVAILABLE_EXTERNALLY);
        while (!work.isEmpty()) {
            for (Block block : work.poll().blocks()) {
                for (Instruction at : block) {
                    Function callee = at.calledFunction();
                    if (callee != null && isCandidate(callee)) {
                        if (!calls.containsKey(callee.symbol())) {
                            work.add(callee);
                        }
                        calls.computeIfAbsent(callee.symbol(), unused -> new ArrayList<>())
                                .add(at);
                    }
                }
            }
        }
        calls.forEach((symbol, sites) -> {
            Symbol local = localize(Objects.requireNonNull(symbol.asFunction()));
            sites.forEach(call -> call.setOperand(call.operandCount() - 1, local));
        });
    }

    private static boolean isCandidate(Function function) {
        return function.linkage() == Linkage.AVAILABLE_EXTERNALLY
                && function.has(Attr.ALWAYSINLINE)
                && !function.mayHaveBlockAddresses();
    }

    private static Symbol localize(Function function) {
        IrModule module = function.module();
        Function external = module.detach(function, module.freeName(function.name() + ".local"));
        external.setAttributes(function.attributes());
        external.setCallingConvention(function.callingConvention());
        external.setVisibility(function.visibility());
        external.setDsoLocal(function.isDsoLocal());
        function.setLinkage(Linkage.INTERNAL);
        function.setVisibility(Global.Visibility.DEFAULT);
        return function.symbol();
    }
}
