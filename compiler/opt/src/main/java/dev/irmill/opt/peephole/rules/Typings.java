package dev.irmill.opt.peephole.rules;

import dev.irmill.ir.Intrinsic;
import dev.irmill.ir.Opcode;
import dev.irmill.ir.Type;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.IntStream;

/** The ways to give types to a pattern: which slots share a type, which are booleans or floats, and which are wider. */
final class Typings {
    private final int[] leaders;
    private final BitSet booleans = new BitSet();
    private final BitSet floats = new BitSet();
    private final BitSet threeWay = new BitSet();
    private final BitSet wholeWords = new BitSet();
    private final List<int[]> narrowerThan = new ArrayList<>();

    Typings(Rule rule) {
        leaders = IntStream.range(0, rule.slotCount).toArray();
        for (Term.Operation operation : rule.operations) {
            for (int i = 0; i < operation.operands().size(); i++) {
                constrain(operation, i, Variant.slotOf(operation.operands().get(i)));
            }
        }
    }

    private void constrain(Term.Operation operation, int index, int operand) {
        Operator operator = operation.operator();
        Opcode opcode = operator.opcode();
        int slot = operation.slot();
        if (operation.operands().get(index) instanceof Term.Numeral numeral && numeral.isBoolean()) {
            booleans.set(operand);
        }
        if (operator.takesSwitchAt(index) || (opcode == Opcode.SELECT && index == 0)) {
            booleans.set(operand);
        } else if (ResultBuilder.changesType(operator)) {
            unite(operand, Variant.slotOf(operation.operands().get(0)));
        } else {
            unite(operand, slot);
        }
        switch (opcode) {
            case ICMP, FCMP -> booleans.set(slot);
            case ZEXT, SEXT, FPEXT -> narrowerThan.add(new int[] {operand, slot});
            case TRUNC, FPTRUNC -> narrowerThan.add(new int[] {slot, operand});
            default -> {}
        }
        int intrinsic = operator.intrinsic().ordinal();
        boolean onFloats =
                intrinsic >= Intrinsic.FABS.ordinal() || opcode.keyword().startsWith("f");
        if (onFloats || operation.operands().get(index) instanceof Term.Real) {
            floats.set(operand);
        }
        if (EnumSet.of(Opcode.FPEXT, Opcode.FPTRUNC, Opcode.UITOFP, Opcode.SITOFP)
                .contains(opcode)) {
            floats.set(slot);
        }
        if (operator.intrinsic() == Intrinsic.SCMP || operator.intrinsic() == Intrinsic.UCMP) {
            threeWay.set(slot);
        }
        if (operator.intrinsic() == Intrinsic.BSWAP) {
            wholeWords.set(slot);
        }
    }

    private void unite(int first, int second) {
        leaders[leader(first)] = leader(second);
    }

    private int leader(int slot) {
        return leaders[slot] == slot ? slot : leader(leaders[slot]);
    }

    /** Every consistent choice among these integer and floating-point types, as the type of each slot. */
    List<Type[]> from(List<Type> scalars) {
        List<Type[]> typings = new ArrayList<>();
        choose(0, new Type[leaders.length], scalars, typings);
        return typings;
    }

    private void choose(int slot, Type[] chosen, List<Type> scalars, List<Type[]> typings) {
        if (slot == leaders.length) {
            Type[] typing = IntStream.range(0, slot)
                    .mapToObj(each -> chosen[leader(each)])
                    .toArray(Type[]::new);
            if (isConsistent(typing)) {
                typings.add(typing);
            }
            return;
        }
        for (Type type : optionsOf(slot, scalars)) {
            chosen[slot] = type;
            choose(slot + 1, chosen, scalars, typings);
        }
    }

    private boolean isConsistent(Type[] typing) {
        return narrowerThan.stream().allMatch(pair -> typing[pair[0]].scalarBits() < typing[pair[1]].scalarBits())
                && threeWay.stream().allMatch(each -> typing[each].scalarBits() > 1)
                && wholeWords.stream().allMatch(each -> typing[each].scalarBits() % Short.SIZE == 0);
    }

    private List<Type> optionsOf(int slot, List<Type> scalars) {
        if (leader(slot) != slot || booleans.stream().anyMatch(each -> leader(each) == slot)) {
            return List.of(scalars.get(0).types().i1());
        }
        boolean floating = floats.stream().anyMatch(each -> leader(each) == slot);
        return scalars.stream().filter(type -> type.isFloat() == floating).toList();
    }
}
