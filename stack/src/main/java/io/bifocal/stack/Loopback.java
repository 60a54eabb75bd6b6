package io.bifocal.stack;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.URI;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;

/** Ports and addresses that only this machine can reach. */
public final class Loopback {
    public static final String HOST = "127.0.0.1";

    private static final Set<Integer> HANDED_OUT = ConcurrentHashMap.newKeySet();

    private Loopback() {}

    /** A free port below 32768, where the kernel will not give it to an outgoing connection while it is unused. */
    public static int freePort() {
        return ThreadLocalRandom.current()
                .ints(1000, 20_000, 32_768)
                .filter(port -> isFree(port) && HANDED_OUT.add(port))
                .findFirst()
                .orElseThrow(() -> new StackException("No port between 20000 and 32767 is free on " + HOST + "."));
    }

    public static boolean isFree(int port) {
        try (var _ = new ServerSocket(port, 1, InetAddress.ofLiteral(HOST))) {
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    public static URI url(int port) {
        return URI.create("http://" + HOST + ":" + port);
    }

    /** Whether a GET of the path gives 200. */
    public static boolean answers(int port, String path) {
        try {
            var connection = (HttpURLConnection) url(port).resolve(path).toURL().openConnection(Proxy.NO_PROXY);
            connection.setConnectTimeout(2_000);
            connection.setReadTimeout(10_000);
            try {
                return connection.getResponseCode() == HttpURLConnection.HTTP_OK;
            } finally {
                connection.disconnect();
            }
        } catch (IOException e) {
            return false;
        }
    }
}
