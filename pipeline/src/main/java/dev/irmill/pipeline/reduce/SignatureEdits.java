package dev.irmill.pipeline.reduce;

import dev.irmill.ir.Argument;
import dev.irmill.ir.AttributeSet;
import dev.irmill.ir.Attributes;
import dev.irmill.ir.Block;
import dev.irmill.ir.Constant;
import dev.irmill.ir.Function;
import dev.irmill.ir.Instruction;
import dev.irmill.ir.IrModule;
import dev.irmill.ir.Local;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import dev.irmill.ir.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Changes the arguments of functions that nothing in the module calls. */
final class SignatureEdits {
    private SignatureEdits() {}

    /** Makes an argument of an instruction's result, which keeps the value unknown where a zero would fold away. */
    static List<Runnable> resultsAsArguments(IrModule module) {
        List<Runnable> edits = new ArrayList<>();
        for (Function function : uncalled(module)) {
            Redraft draft = new Redraft(function);
            for (Block block : function.blocks()) {
                for (Instruction instruction : block) {
                    if (InstructionEdits.isRemovable(instruction)
                            && !instruction.isUnused()
                            && instruction.type().isSized()) {
                        edits.add(() -> draft.addArgumentFor(instruction));
                    }
                }
            }
        }
        return edits;
    }

    static List<Runnable> unusedArguments(IrModule module) {
        List<Runnable> edits = new ArrayList<>();
        for (Function function : uncalled(module)) {
            Redraft draft = new Redraft(function);
            for (Argument argument : function.arguments()) {
                if (argument.isUnused()) {
                    edits.add(() -> draft.drop(argument));
                }
            }
        }
        return edits;
    }

    private static List<Function> uncalled(IrModule module) {
        Set<Constant> used = Uses.constants(module);
        return module.definitions().stream()
                .filter(function -> !used.contains(function.symbol()))
                .toList();
    }

    /** A function that is made anew for each change of its type. Its old values lead to their copies. */
    private static final class Redraft {
        private Function function;

        Redraft(Function function) {
            this.function = function;
        }

        void addArgumentFor(Instruction original) {
            List<Local> arguments = new ArrayList<>(function.arguments());
            arguments.add((Local) original.resolve());
            remake(arguments);
        }

        void drop(Argument original) {
            List<Local> arguments = new ArrayList<>(function.arguments());
            arguments.remove((Local) original.resolve());
            remake(arguments);
        }

        private void remake(List<Local> arguments) {
            Function old = function;
            IrModule module = old.module();
            List<Type> types = arguments.stream().map(Value::type).toList();
            List<AttributeSet> attributes = arguments.stream()
                    .map(value -> value instanceof Argument argument ? argument.attributes() : AttributeSet.EMPTY)
                    .toList();
            module.remove(Set.of(old));
            function = module.addFunction(
                    old.symbol(),
                    module.types()
                            .function(old.type().result(), types, old.type().isVarArgs()));
            function.setAttributes(
                    new Attributes(old.attributes().function(), old.attributes().result(), attributes));
            copyProperties(old);
            for (int i = 0; i < arguments.size(); i++) {
                function.argument(i).setName(arguments.get(i).name());
                arguments.get(i).replaceWith(function.argument(i));
            }
            copyBody(old);
        }

        private void copyProperties(Function old) {
            function.setLinkage(old.linkage());
            function.setVisibility(old.visibility());
            function.setComdat(old.comdat());
            function.setSection(old.section());
            function.setCallingConvention(old.callingConvention());
            function.setPersonality(old.personality());
            function.setGarbageCollector(old.garbageCollector());
            function.setMetadata(old.metadata());
        }

        private void copyBody(Function old) {
            Map<Block, Block> copies = new LinkedHashMap<>();
            old.blocks().forEach(block -> copies.put(block, function.addBlock(block.name())));
            copies.forEach((block, copy) -> {
                for (Instruction instruction : block) {
                    Instruction made = copy.append(retargeted(instruction.copy(), copies));
                    instruction.replaceWith(made);
                }
            });
        }

        private static Instruction retargeted(Instruction copy, Map<Block, Block> copies) {
            for (int i = 0; i < copy.successorCount(); i++) {
                copy.setSuccessor(i, Objects.requireNonNull(copies.get(copy.successor(i))));
            }
            for (int i = 0; copy.opcode() == Opcode.PHI && i < copy.operandCount(); i++) {
                copy.setIncomingBlock(i, Objects.requireNonNull(copies.get(copy.incomingBlock(i))));
            }
            return copy;
        }
    }
}
