package io.bifocal.runtime.weights;

import static io.bifocal.runtime.weights.Pickled.as;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Reads a pickle of protocol 2 to 5 as data. Where Python would import a name and call it, this only notes the name and
 * the arguments. It does not recurse, and copies no shared value, so its cost is linear in the pickle's length.
 */
final class Pickle {
    static final int MAX_BYTES = 16 << 20;

    /** Bounds the memory, since one byte can make an object. */
    static final int MAX_INSTRUCTIONS = 2_000_000;

    /** Stands for the values that never describe a tensor: None, booleans, floats, bytes and huge integers. */
    private static final Object OTHER = new Object();

    private final ByteBuffer in;
    private final List<Object> stack = new ArrayList<>();
    private final Deque<Integer> marks = new ArrayDeque<>();
    private final Map<Long, Object> memo = new HashMap<>();

    private Pickle(byte[] bytes) {
        in = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    static Object read(byte[] bytes) {
        if (bytes.length > MAX_BYTES) {
            throw new IllegalArgumentException("its pickle is over the limit of %d MiB".formatted(MAX_BYTES >> 20));
        }
        var pickle = new Pickle(bytes);
        for (int count = 0; count < MAX_INSTRUCTIONS; count++) {
            int opcode = pickle.unsignedByte();
            if (opcode == '.') {
                return pickle.stack.getLast();
            }
            pickle.follow(opcode);
        }
        throw new IllegalArgumentException("its pickle is over the limit of " + MAX_INSTRUCTIONS + " instructions");
    }

    /** The comments give the opcodes' names in Python's pickletools. */
    private void follow(int opcode) {
        switch (opcode) {
            case 0x80 -> take(1); // PROTO
            case 0x95 -> take(8); // FRAME
            case '(' -> marks.push(stack.size()); // MARK
            case '0' -> stack.removeLast(); // POP
            case '1' -> popMarked(); // POP_MARK
            case 'q' -> memo.put((long) unsignedByte(), stack.getLast()); // BINPUT
            case 'r' -> memo.put((long) in.getInt(), stack.getLast()); // LONG_BINPUT
            case 0x94 -> memo.put((long) memo.size(), stack.getLast()); // MEMOIZE
            case 'a' -> append(pop(1)); // APPEND
            case 'e', 0x90 -> append(popMarked()); // APPENDS, ADDITEMS
            case 's' -> put(pop(2)); // SETITEM
            case 'u' -> put(popMarked()); // SETITEMS
            case 'b' -> { // BUILD
                Object state = stack.removeLast();
                top().state = state;
            }
            default -> stack.add(value(opcode));
        }
    }

    private Object value(int opcode) {
        return switch (opcode) {
            case 'K' -> (long) unsignedByte(); // BININT1
            case 'M' -> (long) in.getChar(); // BININT2
            case 'J' -> (long) in.getInt(); // BININT
            case 'X', 'T' -> text(in.getInt()); // BINUNICODE, BINSTRING
            case 0x8c, 'U' -> text(unsignedByte()); // SHORT_BINUNICODE, SHORT_BINSTRING
            case 'N', 0x88, 0x89 -> OTHER; // NONE, NEWTRUE, NEWFALSE
            case 'G' -> skip(8); // BINFLOAT
            case 0x8a, 'C' -> skip(unsignedByte()); // LONG1, SHORT_BINBYTES
            case 0x8b, 'B' -> skip(in.getInt()); // LONG4, BINBYTES
            case 0x96 -> skip(Math.toIntExact(in.getLong())); // BYTEARRAY8
            case ')', ']', '}', 0x8f -> Pickled.named(""); // EMPTY_TUPLE, _LIST, _DICT, _SET
            case 0x85, 0x86, 0x87 -> new Pickled("", pop(opcode - 0x84)); // TUPLE1, 2, 3
            case 't', 0x91 -> new Pickled("", popMarked()); // TUPLE, FROZENSET
            case 'h' -> as(Object.class, memo.get((long) unsignedByte())); // BINGET
            case 'j' -> as(Object.class, memo.get((long) in.getInt())); // LONG_BINGET
            case 'c' -> Pickled.named(List.of(line(), line()).getLast()); // GLOBAL
            case 0x93 -> Pickled.named(as(String.class, pop(2).getLast())); // STACK_GLOBAL
            case 'R', 0x81 -> call(pop(2)); // REDUCE, NEWOBJ
            case 0x92 -> call(pop(3)); // NEWOBJ_EX
            case 'Q' -> stack.removeLast(); // BINPERSID: a storage stays its description.
            default -> throw new IllegalArgumentException("its pickle has the unknown opcode 0x%02x".formatted(opcode));
        };
    }

    private static Pickled call(List<Object> parts) {
        return new Pickled(as(Pickled.class, parts.getFirst()).maker, as(Pickled.class, parts.get(1)).items);
    }

    private void append(List<Object> items) {
        top().items.addAll(items);
    }

    private void put(List<Object> pairs) {
        for (int i = 0; i < pairs.size(); i += 2) {
            if (pairs.get(i) instanceof String key) {
                top().entries.put(key, pairs.get(i + 1));
            }
        }
    }

    private Pickled top() {
        return as(Pickled.class, stack.getLast());
    }

    private List<Object> popMarked() {
        return pop(stack.size() - marks.pop());
    }

    private List<Object> pop(int count) {
        List<Object> top = stack.subList(stack.size() - count, stack.size());
        var items = new ArrayList<>(top);
        top.clear();
        return items;
    }

    private int unsignedByte() {
        return Byte.toUnsignedInt(in.get());
    }

    private ByteBuffer take(int length) {
        ByteBuffer part = in.slice(in.position(), length);
        in.position(in.position() + length);
        return part;
    }

    private Object skip(int length) {
        take(length);
        return OTHER;
    }

    private String text(int length) {
        return UTF_8.decode(take(length)).toString();
    }

    private String line() {
        int length = 1;
        while (in.get(in.position() + length - 1) != '\n') {
            length++;
        }
        return text(length).strip();
    }
}
