package dev.irmill.ir;

/** The users of each local value, as they were when the lists were built. For passes that need more than counts. */
public final class UseLists {
    private final int[] starts;
    private final Instruction[] users;

    public UseLists(Function function) {
        // Each list is filled from its end, which leaves its entry in the table pointing at its start.
        starts = new int[function.valueCount() + 1];
        for (Argument argument : function.arguments()) {
            starts[argument.id] = argument.uses;
        }
        for (Block block = function.firstBlock(); block != null; block = block.next()) {
            for (Instruction at = block.first(); at != null; at = at.next()) {
                starts[at.id] = at.uses;
            }
        }
        for (int id = 1; id < starts.length; id++) {
            starts[id] += starts[id - 1];
        }
        users = new Instruction[starts[starts.length - 1]];
        for (Block block = function.lastBlock; block != null; block = block.previous()) {
            for (Instruction at = block.last(); at != null; at = at.previous()) {
                for (int i = 0; i < at.operandCount(); i++) {
                    if (at.operand(i) instanceof Local local) {
                        users[--starts[local.id]] = at;
                    }
                }
            }
        }
    }

    /** The number of uses; 0 for a value that is newer than the lists. */
    public int count(Local value) {
        return value.id + 1 < starts.length ? starts[value.id + 1] - starts[value.id] : 0;
    }

    /** A user, in the order in which they stand, once for each use. It may have been erased or changed since. */
    public Instruction user(Local value, int index) {
        return users[starts[value.id] + index];
    }
}
