package io.seawall.client.redis.jedis;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.seawall.client.redis.Verb;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.args.Rawable;
import redis.clients.jedis.commands.ProtocolCommand;

/** One command as {@code sendCommand} is given it. It yields the arguments after its name. */
final class Request implements Iterable<byte[]> {
  final String name;
  final Verb verb;
  private final Object[] parameters;

  Request(Object[] parameters) {
    this.parameters = parameters;
    // Before 4.0 there is no such type, so nothing may be tested against it.
    CommandArguments whole = isWhole() ? (CommandArguments) parameters[0] : null;
    Object type = parameters[0];
    if (whole != null) {
      type = whole.getCommand();
    }
    boolean isJedissOwn =
        type instanceof Enum
            && type.getClass().getName().equals("redis.clients.jedis.Protocol$Command");
    name = isJedissOwn ? ((Enum<?>) type).name() : Verb.nameOf(((ProtocolCommand) type).getRaw());
    Verb listed = Verb.of(name, this);
    verb = whole != null && whole.isBlocking() && listed.isWork() ? Verb.BLOCK : listed;
  }

  @Override
  public Iterator<byte[]> iterator() {
    if (!isWhole()) {
      return Arrays.asList(parameters.length > 1 ? (byte[][]) parameters[1] : new byte[0][])
          .iterator();
    }
    List<byte[]> words = new ArrayList<>();
    for (Rawable word : (CommandArguments) parameters[0]) {
      words.add(word.getRaw());
    }
    return words.listIterator(1);
  }

  /** As it goes over the wire. */
  byte[] encoded() {
    List<byte[]> words = new ArrayList<>();
    words.add(name.getBytes(ISO_8859_1));
    forEach(words::add);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    write(out, "*" + words.size() + "\r\n");
    for (byte[] word : words) {
      write(out, "$" + word.length + "\r\n");
      out.write(word, 0, word.length);
      write(out, "\r\n");
    }
    return out.toByteArray();
  }

  private boolean isWhole() {
    return parameters.length == 1 && !(parameters[0] instanceof Enum);
  }

  private static void write(ByteArrayOutputStream out, String text) {
    out.write(text.getBytes(ISO_8859_1), 0, text.length());
  }
}
