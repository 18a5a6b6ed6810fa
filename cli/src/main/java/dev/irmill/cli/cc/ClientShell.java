package dev.irmill.cli.cc;

import dev.irmill.cli.clang.Shell;
import dev.irmill.cli.console.Console;
import dev.irmill.cli.console.Refusal;
import dev.irmill.ir.Names;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The user's build, as the resident process reaches it: through orders to the client, {@code libexec/client.c}. */
final class ClientShell implements Shell {
    /** The client sets no locale, so its reasons are always in these words. */
    private static final String ABSENT = "No such file or directory";

    private final Channel channel;
    private final String folder;
    private final String scratch;
    private final List<String> words;
    private final Console console;
    private final ByteArrayOutputStream unsaid = new ByteArrayOutputStream();

    /** Reads what follows a client's greeting, which is its build, its folder, its scratch folder and its terminal. */
    ClientShell(Channel channel, List<String> greeting) throws IOException {
        this.channel = channel;
        folder = greeting.get(1);
        scratch = greeting.get(2);
        words = channel.receive();
        Map<String, String> environment = new HashMap<>();
        for (String setting : channel.receive()) {
            String[] parts = Names.display(setting).split("=", 2);
            environment.putIfAbsent(parts[0], parts[parts.length - 1]);
        }
        PrintStream err = new PrintStream(unsaid, true, StandardCharsets.UTF_8);
        boolean interactive = !greeting.get(3).isEmpty()
                && !environment.getOrDefault("TERM", "dumb").equals("dumb");
        console = new Console(InputStream.nullInputStream(), err, err, environment, interactive);
    }

    /** {@code cc} or {@code c++}, and the arguments. */
    List<String> words() {
        return words;
    }

    /** The client's environment. What is printed here goes to its standard error before the next order. */
    Console console() {
        return console;
    }

    Path resolve(String path) {
        return Path.of(Names.display(folder)).resolve(Names.display(path)).normalize();
    }

    @Override
    public String scratch() {
        return scratch;
    }

    @Override
    public int run(List<String> command, Map<String, String> settings, @Nullable String log) throws IOException {
        List<String> order = new ArrayList<>(List.of("run", Objects.requireNonNullElse(log, "")));
        settings.forEach((name, value) -> order.add(name + "=" + value));
        order.add("--");
        order.addAll(command);
        return Integer.parseInt(ask(order).get(1));
    }

    @Override
    public byte @Nullable [] read(String path) throws IOException {
        List<String> answer = ask(List.of("read", path));
        String failure = answer.get(0);
        if (!failure.isEmpty() && !failure.equals(ABSENT)) {
            throw new Refusal("cannot read " + Names.display(path) + ": " + failure);
        }
        return failure.isEmpty() ? Names.bytes(answer.get(1)) : null;
    }

    /** A path of {@code -} is standard output. */
    void write(String path, byte[] bytes) throws IOException {
        String failure = ask(List.of("write", path, new String(bytes, StandardCharsets.ISO_8859_1)))
                .get(0);
        if (!failure.isEmpty()) {
            throw new Refusal("cannot write " + Names.display(path) + ": " + failure);
        }
    }

    /** Only a regular file is removed. */
    void remove(String path) throws IOException {
        tell(List.of("remove", path));
    }

    void say(String text) {
        unsaid.writeBytes(Names.bytes(text));
    }

    /** The last order: to run a program in the client's place. */
    void become(List<String> command) throws IOException {
        List<String> order = new ArrayList<>(List.of("become"));
        order.addAll(command);
        tell(order);
    }

    /** The last order. */
    void exit(int code) throws IOException {
        tell(List.of("exit", Integer.toString(code)));
    }

    private List<String> ask(List<String> order) throws IOException {
        tell(order);
        return channel.receive();
    }

    private void tell(List<String> order) throws IOException {
        if (unsaid.size() > 0) {
            channel.send(List.of("say", unsaid.toString(StandardCharsets.ISO_8859_1)));
            unsaid.reset();
        }
        channel.send(order);
    }
}
