package io.bifocal.data.files;

import io.bifocal.data.BadInputException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.resolver.ScalarResolver;
import org.snakeyaml.engine.v2.schema.FailsafeSchema;
import org.snakeyaml.engine.v2.schema.Schema;

/**
 * Reads YAML, and so JSON, into maps, lists and text. Values stay text until their setting gives them a type, so that a
 * dataset named {@code 1.10} or {@code no} keeps its name.
 */
public final class YamlReader {
    public static final int MAX_DEPTH = 8;

    /** Text that was copied from a web page has these in place of spaces. */
    private static final char NO_BREAK_SPACE = '\u00A0';

    private static final Set<String> NOTHING = Set.of("", "~", "null", "Null", "NULL");

    /** Writing with it puts quotes only where this reader needs them. */
    public static final Schema SCHEMA = new FailsafeSchema() {
        @Override
        public ScalarResolver getScalarResolver() {
            return (value, plain) -> plain && NOTHING.contains(value) ? Tag.NULL : Tag.STR;
        }
    };

    private final Iterator<Event> events;
    private final String subject;

    private YamlReader(String text, String subject) {
        // JSON may be indented with tabs, which YAML forbids. Within its strings they are always escaped.
        String yaml = text.matches("(?s)\uFEFF?\\s*\\{.*") ? text.replace('\t', ' ') : text;
        this.events = new Parse(LoadSettings.builder().build())
                .parseString(yaml.replace(NO_BREAK_SPACE, ' '))
                .iterator();
        this.subject = subject;
    }

    /** @param subject what error messages call the text */
    public static @Nullable Object read(String text, String subject) {
        try {
            return new YamlReader(text, subject).document();
        } catch (MarkedYamlEngineException e) {
            throw wrong(subject, e.getProblemMark(), "is not valid YAML or JSON: " + e.getProblem());
        } catch (YamlEngineException e) {
            throw new BadInputException(subject + " is not YAML or JSON in UTF-8: " + e.getMessage() + ".", e);
        }
    }

    private @Nullable Object document() {
        Object content = null;
        while (events.hasNext()) {
            Event event = events.next();
            if (event.getEventId() == Event.ID.DocumentStart) {
                Object next = value(events.next(), 0);
                if (content != null && next != null) {
                    throw wrong(event, "holds a second document. Put each in a file of its own");
                }
                content = next == null ? content : next;
            }
        }
        return content;
    }

    private @Nullable Object value(Event event, int depth) {
        if (event instanceof ScalarEvent scalar) {
            return scalar.isPlain() && NOTHING.contains(scalar.getValue()) ? null : scalar.getValue();
        }
        if (depth == MAX_DEPTH) {
            throw wrong(event, "is nested more than " + MAX_DEPTH + " levels deep");
        }
        return switch (event.getEventId()) {
            case MappingStart -> mapping(depth + 1);
            case SequenceStart -> sequence(depth + 1);
            default -> throw wrong(event, "uses an alias. Write the value out");
        };
    }

    private Map<String, @Nullable Object> mapping(int depth) {
        var keys = new LinkedHashMap<String, @Nullable Object>();
        for (Event event = events.next(); event.getEventId() != Event.ID.MappingEnd; event = events.next()) {
            if (!(event instanceof ScalarEvent key)) {
                throw wrong(event, "has a key that is not a word");
            }
            if (keys.containsKey(key.getValue())) {
                throw wrong(event, "sets " + key.getValue() + " a second time. Keep one");
            }
            keys.put(key.getValue(), value(events.next(), depth));
        }
        return keys;
    }

    private List<@Nullable Object> sequence(int depth) {
        var items = new ArrayList<@Nullable Object>();
        for (Event event = events.next(); event.getEventId() != Event.ID.SequenceEnd; event = events.next()) {
            items.add(value(event, depth));
        }
        return items;
    }

    private BadInputException wrong(Event event, String complaint) {
        return wrong(subject, event.getStartMark(), complaint);
    }

    private static BadInputException wrong(String subject, Optional<Mark> mark, String complaint) {
        String where = mark.map(at -> ", at line " + (at.getLine() + 1) + ",").orElse("");
        return new BadInputException(subject + where + " " + complaint + ".");
    }
}
