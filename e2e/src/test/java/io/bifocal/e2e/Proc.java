package io.bifocal.e2e;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What Linux says about a process. */
record Proc(long pid) {
    private static final String LISTENING = "0A";

    String read(String file) throws IOException {
        return Files.readString(Path.of("/proc/" + pid, file));
    }

    /** A zombie has ended, though nobody may ever collect it. */
    boolean ended() throws IOException {
        try {
            return read("status").contains("State:\tZ");
        } catch (NoSuchFileException e) {
            return true;
        }
    }

    List<InetAddress> listeningAddresses() throws IOException {
        Set<String> open = new HashSet<>();
        try (var descriptors = Files.list(Path.of("/proc/" + pid, "fd"))) {
            for (Path descriptor : descriptors.toList()) {
                try {
                    open.add(Files.readSymbolicLink(descriptor).toString());
                } catch (NoSuchFileException _) {
                    // Closed since it was listed.
                }
            }
        }
        var addresses = new ArrayList<InetAddress>();
        String tables = read("net/tcp") + (Files.exists(Path.of("/proc/net/tcp6")) ? read("net/tcp6") : "");
        for (String line : tables.lines().toList()) {
            String[] fields = line.strip().split(" +", -1);
            if (fields[3].equals(LISTENING) && open.contains("socket:[" + fields[9] + "]")) {
                addresses.add(address(fields[1].substring(0, fields[1].indexOf(':'))));
            }
        }
        return addresses;
    }

    /** The kernel prints each 32-bit word in its own byte order. */
    private static InetAddress address(String hex) throws IOException {
        var bytes = ByteBuffer.allocate(hex.length() / 2).order(ByteOrder.nativeOrder());
        for (int i = 0; i < hex.length(); i += 8) {
            bytes.putInt(Integer.parseUnsignedInt(hex, i, i + 8, 16));
        }
        return InetAddress.getByAddress(bytes.array());
    }
}
