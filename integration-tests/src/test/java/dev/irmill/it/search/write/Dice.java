package dev.irmill.it.search.write;

import java.util.List;
import java.util.SplittableRandom;

/** Seeded choices. */
public final class Dice {
    final SplittableRandom random;

    public Dice(long seed) {
        random = new SplittableRandom(seed);
    }

    public int below(int bound) {
        return random.nextInt(bound);
    }

    /** Both ends count. */
    public int between(int least, int most) {
        return random.nextInt(least, most + 1);
    }

    public boolean oneIn(int count) {
        return below(count) == 0;
    }

    public <T> T pick(List<T> choices) {
        return choices.get(below(choices.size()));
    }

    /** One of the words that spaces separate. */
    public String word(String words) {
        return pick(List.of(words.split(" ", -1)));
    }

    public int number(int... choices) {
        return choices[below(choices.length)];
    }
}
