package com.example.store;

import static java.util.stream.Collectors.joining;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Has a department make calls, and answers with a line for each: its result or its failure. */
@RestController
record Counter(Map<String, Department> departments) {
  @GetMapping("/{department}/{client}/{argument}")
  String call(
      @PathVariable String department,
      @PathVariable String client,
      @PathVariable String argument,
      @RequestParam(defaultValue = "1") int times)
      throws InterruptedException {
    Callable<String> call = () -> departments.get(department).call(client, argument);
    ExecutorService threads = Executors.newFixedThreadPool(20);
    List<Future<String>> results = threads.invokeAll(Collections.nCopies(times, call));
    threads.shutdown();
    StringBuilder lines = new StringBuilder();
    for (Future<String> result : results) {
      try {
        lines.append(result.get());
      } catch (ExecutionException e) {
        lines.append(causes(e.getCause()));
        if (times == 1) {
          LoggerFactory.getLogger(Counter.class).warn("A call failed", e.getCause());
        }
      }
      lines.append('\n');
    }
    return lines.toString();
  }

  private static String causes(Throwable failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .map(cause -> cause.toString().replace('\n', ' '))
        .collect(joining(" <- "));
  }
}
