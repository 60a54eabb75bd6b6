package io.bifocal.orchestrator.spec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.bifocal.data.BadInputException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.json.JsonMapper;

class SpecFileTest {
    private static final Map<String, Object> KEYS =
            Map.of("model", Map.of("name", "ldfe"), "data", Map.of("train", "1.10", "test", List.of("no/val")));

    @ParameterizedTest
    @ValueSource(
            strings = {
                "model: {name: ldfe}\ndata: {train: 1.10, test: [no/val]}",
                "model:\n\u00A0\u00A0name:\u00A0ldfe\ndata: {train: 1.10, test: [no/val]}",
                "\uFEFF# A title\r\n\r\n---\r\nmodel:\r\n  name: ldfe  \r\n\r\ndata:\r\n  train: '1.10'\r\n  test:\r\n  - no/val\r\n---\r\n",
                "\uFEFF{\n\t\"model\":\t{\"name\":\"ldfe\"},\n\t\"data\": {\"train\": 1.10, \"test\": [\"no\\/val\"]}\n}"
            })
    void filesAsPeopleSaveThemGiveTheSameKeys(String text) {
        assertThat(SpecFile.read(text, List.of()).keys()).isEqualTo(KEYS);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            'a: 1\\nb: {c: 1}\\nb: {d: 2}'  | at line 3, sets b a second time
            '{"a": {"b": 1, "b": 2}}'     | sets b a second time
            'a: &x [1]\\nb: *x'            | at line 2, uses an alias
            'a: 1\\n---\\nb: 2'             | second document
            'a: [[[[[[[[[1]]]]]]]]]'      | nested more than 8
            'a:\\n  b: 1\\n c: 2'           | at line 3, is not valid YAML
            '[a]: 1'                      | not a word
            'just words'                  | must hold keys
            """)
    void anUnclearFileIsRefusedWithTheCause(String text, String message) {
        assertThatThrownBy(() -> SpecFile.read(text.replace("\\n", "\n"), List.of()))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }

    @Test
    void sizeIsLimited() {
        assertThatThrownBy(() -> SpecFile.read("#".repeat(SpecFile.MAX_CHARACTERS), List.of("a=b")))
                .hasMessageContaining("65536 characters");
        assertThatThrownBy(() -> SpecFile.read("[".repeat(SpecFile.MAX_CHARACTERS), List.of()))
                .hasMessageContaining("nested");
    }

    @Test
    void overridesSetKeysInOrderAndMakeSections() {
        SpecFile file = SpecFile.read(
                "model: {name: other}",
                List.of("model.name=x", "model.name = ldfe", "data.train=1.10", "data.test=[no/val]"));

        assertThat(file.keys()).isEqualTo(KEYS);
        assertThatThrownBy(() -> SpecFile.read("", List.of("epochs"))).hasMessageContaining("training.epochs=10");
        assertThatThrownBy(() -> SpecFile.read("name: x", List.of("name.y=1")))
                .hasMessageContaining("name must be a section");
    }

    @Property(tries = 300, seed = "1")
    void theTextOfAnOverriddenFileReadsBackToItsKeys(@ForAll("punctuation") String name) {
        SpecFile file = SpecFile.read(
                "robustness:", List.of("name=" + JsonMapper.shared().writeValueAsString(name)));

        assertThat(file.keys()).containsEntry("name", name);
        assertThat(SpecFile.read(file.text(), List.of()).keys()).isEqualTo(file.keys());
    }

    @Property(tries = 2000, seed = "2")
    void anyTextIsReadOrRefusedAsBadInput(@ForAll("punctuation") String text) {
        Throwable thrown = catchThrowable(() -> SpecFile.read(text, List.of()));

        assertThat(Stream.ofNullable(thrown)).allMatch(BadInputException.class::isInstance);
    }

    @Provide
    Arbitrary<String> punctuation() {
        return Arbitraries.strings()
                .withChars("ab1U :-,#&*!|>'\"%@`?~=[]{}\\\n\té")
                .ofMaxLength(12);
    }
}
