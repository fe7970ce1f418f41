package io.seawall.monitor.report.yaml;

import java.io.Reader;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.CollectionEndEvent;
import org.yaml.snakeyaml.events.CollectionStartEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.nodes.NodeId;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.resolver.Resolver;

/**
 * Goes through one YAML document value by value. A tree of it would take up to a hundred times the
 * file's size.
 */
final class Values {
  /** What {@link #next} gives for a mapping or a list. */
  private static final Object COLLECTION = new Object();

  private static final int MOST_LEVELS = 50;

  private final Parser parser;
  private final Resolver resolver = new Resolver();
  private final Scalars scalars = new Scalars();
  private final Map<String, @Nullable Object> anchors = new HashMap<>();

  Values(Reader text) {
    LoaderOptions limits = new LoaderOptions();
    limits.setCodePointLimit(ReportReader.LARGEST_FILE);
    parser = new ParserImpl(new StreamReader(new ShortLines(text)), limits);
    parser.getEvent();
    if (!take(Event.ID.DocumentStart)) {
      throw new YAMLException("empty");
    }
  }

  /** Passes the start or the end of a collection, if that comes next. */
  boolean take(Event.ID wanted) {
    boolean found = parser.checkEvent(wanted);
    if (found) {
      parser.getEvent();
    }
    return found;
  }

  /** A scalar as YAML types it. A collection is skipped. */
  @Nullable Object next() {
    return next(0);
  }

  void end() {
    parser.getEvent();
    if (!take(Event.ID.StreamEnd)) {
      throw damageHere();
    }
  }

  MarkedYAMLException damageHere() {
    return new Damage(parser.peekEvent().getStartMark());
  }

  private @Nullable Object next(int level) {
    Event event = parser.getEvent();
    if (event instanceof AliasEvent) {
      if (!anchors.containsKey(((AliasEvent) event).getAnchor())) {
        throw new Damage(event.getStartMark());
      }
      return anchors.get(((AliasEvent) event).getAnchor());
    }
    if (event instanceof CollectionStartEvent) {
      if (level == MOST_LEVELS) {
        throw new YAMLException("too deep");
      }
      while (!(parser.peekEvent() instanceof CollectionEndEvent)) {
        next(level + 1);
      }
      parser.getEvent();
      return COLLECTION;
    }
    ScalarEvent scalar = (ScalarEvent) event;
    Object value = valueOf(scalar);
    if (scalar.getAnchor() != null) {
      anchors.put(scalar.getAnchor(), value);
    }
    return value;
  }

  private @Nullable Object valueOf(ScalarEvent scalar) {
    String text = scalar.getValue();
    Tag tag =
        scalar.getTag() == null || scalar.getTag().equals("!")
            ? resolver.resolve(NodeId.scalar, text, scalar.getImplicit().canOmitTagInPlainScalar())
            : new Tag(scalar.getTag());
    return tag.equals(Tag.STR)
        ? text
        : scalars.of(
            new ScalarNode(
                tag, text, scalar.getStartMark(), scalar.getEndMark(), scalar.getScalarStyle()));
  }

  private static final class Scalars extends SafeConstructor {
    Scalars() {
      super(new LoaderOptions());
    }

    @Nullable Object of(ScalarNode node) {
      return getConstructor(node).construct(node);
    }
  }

  private static final class Damage extends MarkedYAMLException {
    private static final long serialVersionUID = 1L;

    Damage(Mark at) {
      super(null, null, "damaged", at);
    }
  }
}
