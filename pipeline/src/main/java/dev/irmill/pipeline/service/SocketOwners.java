package dev.irmill.pipeline.service;

import java.io.BufferedReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.OptionalLong;

/** Looks up whose a TCP socket of this machine is, in Linux's tables: see proc_net(5). */
final class SocketOwners {
    private static final List<Path> TABLES = List.of(Path.of("/proc/net/tcp"), Path.of("/proc/net/tcp6"));

    private static final int LOCAL_COLUMN = 1;
    private static final int REMOTE_COLUMN = 2;
    private static final int UID_COLUMN = 7;
    private static final int INODE_COLUMN = 9;
    private static final int DIGITS_PER_WORD = 8;

    /** A table is no snapshot, and can skip a row while other sockets come and go. */
    private static final int TRIES = 3;

    private SocketOwners() {}

    static boolean areKnown() {
        return Files.isReadable(TABLES.get(0));
    }

    static long self() throws IOException {
        return Integer.toUnsignedLong((Integer) Files.getAttribute(Path.of("/proc/self"), "unix:uid"));
    }

    /** The uid of the socket that connects those two; nothing if no process has it open. */
    static OptionalLong of(InetSocketAddress local, InetSocketAddress remote) throws IOException {
        for (int tries = 0; tries < TRIES; tries++) {
            for (Path table : TABLES) {
                OptionalLong uid = Files.exists(table) ? find(table, local, remote) : OptionalLong.empty();
                if (uid.isPresent()) {
                    return uid;
                }
            }
        }
        return OptionalLong.empty();
    }

    private static OptionalLong find(Path table, InetSocketAddress local, InetSocketAddress remote) throws IOException {
        String port = ":" + HexFormat.of().withUpperCase().toHexDigits((short) local.getPort()) + " ";
        try (BufferedReader rows = Files.newBufferedReader(table)) {
            for (String row = rows.readLine(); row != null; row = rows.readLine()) {
                if (!row.contains(port)) {
                    continue;
                }
                List<String> columns = List.of(row.strip().split(" +", -1));
                // A socket that its process has closed lingers with no inode, and is then listed as root's.
                if (address(columns.get(LOCAL_COLUMN)).equals(local)
                        && address(columns.get(REMOTE_COLUMN)).equals(remote)
                        && !columns.get(INODE_COLUMN).equals("0")) {
                    return OptionalLong.of(Long.parseLong(columns.get(UID_COLUMN)));
                }
            }
        }
        return OptionalLong.empty();
    }

    /** The kernel prints an address as 32-bit words in the machine's byte order. */
    private static InetSocketAddress address(String text) throws IOException {
        int colon = text.indexOf(':');
        ByteBuffer bytes = ByteBuffer.allocate(colon / 2).order(ByteOrder.nativeOrder());
        for (int start = 0; start < colon; start += DIGITS_PER_WORD) {
            bytes.putInt(HexFormat.fromHexDigits(text, start, start + DIGITS_PER_WORD));
        }
        int port = HexFormat.fromHexDigits(text, colon + 1, text.length());
        return new InetSocketAddress(InetAddress.getByAddress(bytes.array()), port);
    }
}
