package dev.irmill.cli.cc;

import dev.irmill.ir.Names;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Messages on the resident process's socket. One is a count and so many strings, each with its length first. */
final class Channel {
    private final SocketChannel socket;

    Channel(SocketChannel socket) {
        this.socket = socket;
    }

    /** Each string holds one byte in each {@code char}. */
    void send(List<String> words) throws IOException {
        int size = Integer.BYTES;
        for (String word : words) {
            size = Math.addExact(size, Integer.BYTES + word.length());
        }
        ByteBuffer message = ByteBuffer.allocate(size).order(ByteOrder.nativeOrder());
        message.putInt(words.size());
        words.forEach(word -> message.putInt(word.length()).put(Names.bytes(word)));
        for (message.flip(); message.hasRemaining(); ) {
            socket.write(message);
        }
    }

    List<String> receive() throws IOException {
        List<String> words = new ArrayList<>();
        for (int count = number(); count > 0; count--) {
            words.add(new String(take(number()).array(), StandardCharsets.ISO_8859_1));
        }
        return words;
    }

    private int number() throws IOException {
        return take(Integer.BYTES).getInt(0);
    }

    private ByteBuffer take(int size) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(size).order(ByteOrder.nativeOrder());
        while (bytes.hasRemaining()) {
            if (socket.read(bytes) < 0) {
                throw new EOFException("the other end has hung up");
            }
        }
        return bytes;
    }
}
