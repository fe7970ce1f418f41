package io.seawall.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CallingClassTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          org.springframework.samples.petclinic.owner.OwnerController | org.postgresql.jdbc.PgStatement com.zaxxer.hikari.pool.ProxyStatement org.hibernate.query.Query jdk.proxy2.$Proxy140 org.springframework.samples.petclinic.owner.OwnerController org.apache.catalina.core.ApplicationFilterChain
          org.springframework.cloud.gateway.server.mvc.handler.RestClientProxyExchange | jdk.internal.net.http.HttpClientImpl org.springframework.http.client.JdkClientHttpRequest org.springframework.web.client.DefaultRestClient$DefaultRequestBodyUriSpec org.springframework.cloud.gateway.server.mvc.handler.RestClientProxyExchange org.springframework.cloud.gateway.server.mvc.handler.HandlerFunctions org.apache.tomcat.util.threads.TaskThread
          org.keycloak.models.jpa.JpaRealmProvider | io.agroal.pool.ConnectionPool com.arjuna.ats.jta.TransactionManager org.keycloak.models.jpa.JpaRealmProvider org.keycloak.services.Realms
          com.shop.Orders           | org.springframework.kafka.core.KafkaTemplate com.shop.Orders$$Lambda$12/0x0800 com.shop.Main
          com.shop.Orders           | io.grpc.stub.ClientCalls com.shop.StockGrpc$StockBlockingStub com.shop.Orders$1
          com.shop.Orders           | com.shop.$Proxy7 $Proxy8 com.shop.Orders
          com.zaxxer.hikari.pool.HikariPool | org.postgresql.Driver com.zaxxer.hikari.pool.HikariPool$PoolEntryCreator java.lang.Thread
                                    | java.net.Socket io.seawall.call.Call io.netty.channel.nio.NioEventLoop java.lang.Thread
          """)
  void theMostTellingClassIsTheCaller(String caller, String frames) {
    assertThat(CallingClass.among(List.of(frames.split(" ", -1)))).isEqualTo(caller);
  }
}
