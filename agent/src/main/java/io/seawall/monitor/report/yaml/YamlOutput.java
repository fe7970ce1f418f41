package io.seawall.monitor.report.yaml;

import java.io.IOException;
import java.io.Writer;
import java.util.Iterator;
import java.util.Map;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.emitter.Emitter;
import org.yaml.snakeyaml.events.DocumentEndEvent;
import org.yaml.snakeyaml.events.DocumentStartEvent;
import org.yaml.snakeyaml.events.ImplicitTuple;
import org.yaml.snakeyaml.events.MappingEndEvent;
import org.yaml.snakeyaml.events.MappingStartEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.events.SequenceEndEvent;
import org.yaml.snakeyaml.events.SequenceStartEvent;
import org.yaml.snakeyaml.events.StreamEndEvent;
import org.yaml.snakeyaml.events.StreamStartEvent;
import org.yaml.snakeyaml.nodes.NodeId;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.representer.Representer;
import org.yaml.snakeyaml.resolver.Resolver;

/**
 * Writes YAML as it goes. The class Yaml would build a tree of it all in the service's heap, and
 * needs java.logging, which a runtime image may lack.
 */
final class YamlOutput {
  private final Emitter emitter;
  private final Representer representer;
  private final Resolver resolver = new Resolver();

  YamlOutput(Writer out) {
    DumperOptions options = new DumperOptions();
    options.setNonPrintableStyle(DumperOptions.NonPrintableStyle.ESCAPE);
    options.setWidth(100);
    emitter = new Emitter(out, options);
    representer = new Representer(options);
  }

  void document(Object content) throws IOException {
    emitter.emit(new StreamStartEvent(null, null));
    emitter.emit(new DocumentStartEvent(null, null, false, null, null));
    value(content);
    emitter.emit(new DocumentEndEvent(null, null, false));
    emitter.emit(new StreamEndEvent(null, null));
  }

  private void value(Object value) throws IOException {
    if (value instanceof Map) {
      emitter.emit(new MappingStartEvent(null, null, true, null, null, FlowStyle.BLOCK));
      for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
        value(entry.getKey());
        value(entry.getValue());
      }
      emitter.emit(new MappingEndEvent(null, null));
    } else if (value instanceof Iterable) {
      value(((Iterable<?>) value).iterator());
    } else if (value instanceof Iterator) {
      emitter.emit(new SequenceStartEvent(null, null, true, null, null, FlowStyle.BLOCK));
      for (Iterator<?> items = (Iterator<?>) value; items.hasNext(); ) {
        value(items.next());
      }
      emitter.emit(new SequenceEndEvent(null, null));
    } else {
      scalar((ScalarNode) representer.represent(value));
    }
  }

  private void scalar(ScalarNode node) throws IOException {
    Tag tag = node.getTag();
    String text = node.getValue();
    ImplicitTuple needsNoTag =
        new ImplicitTuple(
            tag.equals(resolver.resolve(NodeId.scalar, text, true)), tag.equals(Tag.STR));
    emitter.emit(
        new ScalarEvent(null, tag.getValue(), needsNoTag, text, null, null, node.getScalarStyle()));
  }
}
