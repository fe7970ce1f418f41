defaults: {timeout: 1m, breaker: on, bulkhead: 100}
policies:
  - {name: empty, match: {call: "com.example.stub.Sdk#call"}, retry: on}
