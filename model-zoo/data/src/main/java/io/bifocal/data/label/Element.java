package io.bifocal.data.label;

import io.bifocal.data.BadInputException;
import io.bifocal.data.files.UserFiles;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;

/** An XML element: its name in lower case, its trimmed text and its children. */
record Element(String name, String text, List<Element> children) {
    private static final int MAX_DEPTH = 16;
    private static final XMLInputFactory XML = XMLInputFactory.newDefaultFactory();

    static {
        XML.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        XML.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
    }

    /** A document type is refused, so no entity is ever loaded or expanded. */
    static Element parse(String document) {
        try {
            XMLStreamReader xml = XML.createXMLStreamReader(new StringReader(document));
            while (xml.next() != XMLStreamConstants.START_ELEMENT) {
                if (xml.getEventType() == XMLStreamConstants.DTD) {
                    throw new BadInputException("It has a <!DOCTYPE>, which is never read. Remove it.");
                }
            }
            Element root = read(xml, 0);
            // A second document after the first is an error, and not to be lost.
            while (xml.hasNext()) {
                xml.next();
            }
            return root;
        } catch (XMLStreamException e) {
            throw new BadInputException(
                    "It is not valid XML. " + String.valueOf(e.getMessage()).replaceAll("\\s+", " "), e);
        }
    }

    @Nullable
    Element child(String childName) {
        for (Element child : children) {
            if (child.name.equals(childName)) {
                return child;
            }
        }
        return null;
    }

    /** Empty if there is no such child. */
    String text(String childName) {
        Element child = child(childName);
        return child == null ? "" : child.text;
    }

    double number(String childName) {
        return UserFiles.in("<" + childName + ">", () -> Fields.number(text(childName)));
    }

    private static Element read(XMLStreamReader xml, int depth) throws XMLStreamException {
        if (depth == MAX_DEPTH) {
            throw new BadInputException("It is nested more than %d levels deep.".formatted(MAX_DEPTH));
        }
        String name = UserFiles.lower(xml.getLocalName());
        var text = new StringBuilder();
        List<Element> children = new ArrayList<>();
        while (xml.next() != XMLStreamConstants.END_ELEMENT) {
            if (xml.isStartElement()) {
                children.add(read(xml, depth + 1));
            } else if (xml.isCharacters()) {
                text.append(xml.getTextCharacters(), xml.getTextStart(), xml.getTextLength());
            }
        }
        return new Element(name, text.toString().replace('\u00A0', ' ').strip(), children);
    }
}
