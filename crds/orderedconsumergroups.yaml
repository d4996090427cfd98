# Generated from src/api by `npm run generate`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: orderedconsumergroups.orderedconsumers.io
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
spec:
  group: orderedconsumers.io
  scope: Namespaced
  names:
    kind: OrderedConsumerGroup
    listKind: OrderedConsumerGroupList
    plural: orderedconsumergroups
    singular: orderedconsumergroup
    shortNames:
      - ocg
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Ready
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].status
        - name: Ordered
          type: string
          jsonPath: .status.conditions[?(@.type=="Ordered")].status
        - name: Pods
          type: string
          jsonPath: .status.pods
        - name: Lag
          type: integer
          jsonPath: .status.lag
        - name: Reason
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].reason
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
        - name: Message
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].message
          priority: 1
      schema:
        openAPIV3Schema:
          type: object
          required:
            - spec
          x-kubernetes-validations:
            - rule: self.metadata.name.size() <= 63
              message: "metadata.name becomes a label, so it may have 63 characters at most: shorten it"
          description: An OrderedConsumerGroup manages topics and their consumers. A globally ordered event type runs in one pod, and the others are scaled by lag.
          properties:
            apiVersion:
              type: string
            kind:
              type: string
            metadata:
              type: object
            spec:
              type: object
              x-kubernetes-validations:
                - rule: has(self.kafka) != has(self.pulsar)
                  message: set either kafka or pulsar, and not both
                - rule: "!has(self.pulsar) || !has(self.clientConfig)"
                  fieldPath: .clientConfig
                  message: "clientConfig is for Kafka's clients: remove it"
                - rule: "!has(self.pulsar) || !has(self.eventTypes) || self.eventTypes.all(it, !has(it.readCommitted))"
                  fieldPath: .eventTypes
                  message: "readCommitted means nothing on Pulsar: remove it"
                - rule: "!has(self.pulsar) || !has(self.eventTypes) || self.eventTypes.all(it, !has(it.delivery))"
                  fieldPath: .eventTypes
                  message: "delivery is for Kafka only: remove it, and use a Pulsar client"
                - rule: "!has(self.pulsar) || !has(self.eventTypes) || self.eventTypes.all(it, !has(it.groupId) || it.groupId.matches('^[A-Za-z0-9][A-Za-z0-9._=:-]*$'))"
                  fieldPath: .eventTypes
                  message: "groupId names a subscription: use only letters, digits and '._=:-'"
                - rule: "!has(self.pulsar) || !has(self.topics) || self.topics.all(it, !has(it.producerRefresh) && !(has(it.growth) && it.growth == 'Ordered'))"
                  fieldPath: .topics
                  message: "Pulsar cannot grow a topic in order: remove producerRefresh and growth: Ordered"
                - rule: "!has(self.pulsar) || !has(self.topics) || self.topics.all(it, !it.name.contains('-partition-'))"
                  fieldPath: .topics
                  message: "that is the name of a partition: list its topic"
                - rule: "has(self.pulsar) || (!has(self.topics) || self.topics.all(t, !t.name.contains('/'))) && (!has(self.eventTypes) || self.eventTypes.all(e, has(e.topic) ? !e.topic.contains('/') : !has(e.topics) || e.topics.all(t, !t.contains('/'))))"
                  message: "a topic's name has a '/', which is not legal on Kafka: use only letters, digits, '.', '_' and '-'"
                - rule: "!has(self.topics) || !has(self.eventTypes) || !self.eventTypes.exists(e, e.ordering == 'Global' && !has(e.key) && has(e.topic) && self.topics.exists(t, has(t.partitions) && t.partitions > 1 && t.name == e.topic))"
                  fieldPath: .eventTypes
                  message: "a Global event type reads a topic of several partitions, but Global order needs 1: set its key, or use a topic of one partition"
                - rule: has(self.template) || !has(self.eventTypes) || self.eventTypes.all(e, has(e.template) || has(e.scaleTargetRef))
                  fieldPath: .template
                  message: "an event type has no pod template: set spec.template, or a template or scaleTargetRef on each event type"
                - rule: "!has(self.eventTypes) || self.eventTypes.all(a, !has(a.groupId) || self.eventTypes.exists_one(b, has(b.groupId) && b.groupId == a.groupId))"
                  fieldPath: .eventTypes
                  message: "two event types have one groupId, so each would miss records: give each its own"
              description: The spec declares the topics and the consumers that read them.
              properties:
                kafka:
                  description: The Kafka cluster. Set either this or `pulsar`.
                  type: object
                  x-kubernetes-validations:
                    - rule: has(self.bootstrapServers) != has(self.bootstrapServersFrom)
                      fieldPath: .bootstrapServers
                      message: set either bootstrapServers or bootstrapServersFrom, and not both
                    - rule: "!has(self.sasl) || self.sasl.mechanism.startsWith('SCRAM') || has(self.tls) || has(self.sasl.allowCleartext) && self.sasl.allowCleartext"
                      fieldPath: .sasl
                      message: "PLAIN or OAUTHBEARER without TLS shows the password to the network: set tls, or set allowCleartext to true"
                    - rule: "!has(self.admin) || has(self.tls) || !has(self.admin.sasl) || self.admin.sasl.mechanism.startsWith('SCRAM') || has(self.admin.tls) || has(self.admin.sasl.allowCleartext) && self.admin.sasl.allowCleartext"
                      fieldPath: .admin.sasl
                      message: "PLAIN or OAUTHBEARER without TLS shows the password to the network: set tls, or set allowCleartext to true"
                  properties:
                    bootstrapServers:
                      description: The brokers to connect to first, as `host:port`, separated by commas.
                      type: string
                      maxLength: 2048
                      x-kubernetes-validations:
                        - rule: self.matches(r'^[\s,]*([A-Za-z0-9_-]+://)?([A-Za-z0-9._-]+|\[[0-9A-Fa-f:.]+\]):([1-9][0-9]{0,3}|[1-5][0-9]{4}|6[0-4][0-9]{3}|65[0-4][0-9]{2}|655[0-2][0-9]|6553[0-5])([\s,]+([A-Za-z0-9_-]+://)?([A-Za-z0-9._-]+|\[[0-9A-Fa-f:.]+\]):([1-9][0-9]{0,3}|[1-5][0-9]{4}|6[0-4][0-9]{3}|65[0-4][0-9]{2}|655[0-2][0-9]|6553[0-5]))*[\s,]*$')
                          message: "must be host:port, or several separated by commas: write kafka:9092"
                    bootstrapServersFrom:
                      description: Reads the bootstrap servers from a Secret instead of `bootstrapServers`. The addresses then appear in no status, event or ConfigMap.
                      type: object
                      required:
                        - secretName
                      properties:
                        secretName:
                          type: string
                          maxLength: 253
                          x-kubernetes-validations:
                            - rule: self.matches(r'^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$')
                              message: must be the name of a Secret in the resource's own namespace
                          description: The name of a Secret in the resource's namespace.
                        key:
                          default: bootstrapServers
                          description: "The key in the Secret that contains the list of brokers. Default: bootstrapServers."
                          type: string
                          maxLength: 253
                          x-kubernetes-validations:
                            - rule: self.matches(r'^[A-Za-z0-9._-]+$')
                              message: must be a key of the Secret
                    tls:
                      description: Connects with TLS. An empty object, `{}`, trusts the system's certificate authorities.
                      type: object
                      properties:
                        ca:
                          description: The certificate authorities to trust instead of the system's.
                          type: object
                          required:
                            - secretName
                          properties:
                            secretName:
                              type: string
                              maxLength: 253
                              x-kubernetes-validations:
                                - rule: self.matches(r'^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$')
                                  message: must be the name of a Secret in the resource's own namespace
                              description: The name of a Secret in the resource's namespace.
                            key:
                              default: ca.crt
                              description: "The key in the Secret that contains one or more PEM certificates. Default: ca.crt."
                              type: string
                              maxLength: 253
                              x-kubernetes-validations:
                                - rule: self.matches(r'^[A-Za-z0-9._-]+$')
                                  message: must be a key of the Secret
                        client:
                          description: The client certificate, for mutual TLS.
                          type: object
                          required:
                            - secretName
                          properties:
                            secretName:
                              type: string
                              maxLength: 253
                              x-kubernetes-validations:
                                - rule: self.matches(r'^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$')
                                  message: must be the name of a Secret in the resource's own namespace
                              description: The name of a Secret in the resource's namespace.
                            certKey:
                              default: tls.crt
                              description: "The key in the Secret that contains the PEM certificate and its chain. Default: tls.crt."
                              type: string
                              maxLength: 253
                              x-kubernetes-validations:
                                - rule: self.matches(r'^[A-Za-z0-9._-]+$')
                                  message: must be a key of the Secret
                            keyKey:
                              default: tls.key
                              description: "The key in the Secret that contains the unencrypted PEM key, as PKCS#1, SEC1 or PKCS#8. Default: tls.key."
                              type: string
                              maxLength: 253
                              x-kubernetes-validations:
                                - rule: self.matches(r'^[A-Za-z0-9._-]+$')
                                  message: must be a key of the Secret
                    sasl:
                      description: Logs in with SASL.
                      type: object
                      required:
                        - mechanism
                        - password
                      x-kubernetes-validations:
                        - rule: has(self.username) != has(self.usernameFrom)
                          message: set either username or usernameFrom, and not both
                        - rule: self.mechanism != 'OAUTHBEARER' || has(self.tokenUrl)
                          fieldPath: .tokenUrl
                          message: "OAUTHBEARER needs the URL of the token server: set tokenUrl"
                        - rule: self.mechanism == 'OAUTHBEARER' || !(has(self.tokenUrl) || has(self.scope) || has(self.extensions) || has(self.tokenCa))
                          message: "tokenUrl, scope, extensions and tokenCa are for OAUTHBEARER: remove them"
                        - rule: "!has(self.tokenUrl) || self.tokenUrl.startsWith('https:') || has(self.allowCleartext) && self.allowCleartext"
                          fieldPath: .tokenUrl
                          message: "http shows the client's secret to the network: use https, or set allowCleartext to true"
                        - rule: "!has(self.extensions) || self.extensions.all(key, key.matches('^[A-Za-z]+$'))"
                          fieldPath: .extensions
                          message: the name of an extension may have only letters
                      properties:
                        mechanism:
                          type: string
                          enum:
                            - PLAIN
                            - SCRAM-SHA-256
                            - SCRAM-SHA-512
                            - OAUTHBEARER
                          description: The SASL mechanism.
                        username:
                          description: The user name. For OAUTHBEARER, this is the client id.
                          type: string
                          maxLength: 255
                          x-kubernetes-validations:
                            - rule: self.matches(r'^[^\s\p{Cc}]([^\p{Cc}]*[^\s\p{Cc}])?$')
                              message: must be one line, not empty, with no space at either end
                        usernameFrom:
                          description: Reads the user name from a Secret instead of `username`.
                          type: object
                          required:
                            - secretName
                          properties:
                            secretName:
                              type: string
                              maxLength: 253
                              x-kubernetes-validations:
                                - rule: self.matches(r'^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$')
                                  message: must be the name of a Secret in the resource's own namespace
                              description: The name of a Secret in the resource's namespace.
                            key:
                              default: username
                              description: "The key in the Secret that contains the user name. Default: username."
                              type: string
                              maxLength: 253
                              x-kubernetes-validations:
                                - rule: self.matches(r'^[A-Za-z0-9._-]+$')
                                  message: must be a key of the Secret
                        password:
                          type: object
                          required:
                            - secretName
                          description: The Secret that contains the password or, for OAUTHBEARER, the client secret. A final line break is dropped.
                          properties:
                            secretName:
                              type: string
                              maxLength: 253
                              x-kubernetes-validations:
                                - rule: self.matches(r'^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$')
                                  message: must be the name of a Secret in the resource's own namespace
                              description: The name of a Secret in the resource's namespace.
                            key:
                              default: password
                              description: "The key in the Secret that contains the password. Default: password."
                              type: string
                              maxLength: 253
                              x-kubernetes-validations:
                                - rule: self.matches(r'^[A-Za-z0-9._-]+$')
                                  message: must be a key of the Secret
                        tokenUrl:
                          description: The URL at which the client credentials are exchanged for a token. OAUTHBEARER requires it.
                          type: string
                          maxLength: 2048
                          x-kubernetes-validations:
                            - rule: self.matches(r'^https?://([\w.-]+|\[[0-9A-Fa-f:.]+\])(:[0-9]{1,5})?([/?][!-~]*)?$')
                              message: must be a URL without a login, such as https://login.example.com/token
                        scope:
                          description: The scopes to request, separated by spaces. This applies only to OAUTHBEARER.
                          type: string
                          maxLength: 1024
                          x-kubernetes-validations:
                            - rule: self.matches(r'^[^\s\p{Cc}]([^\p{Cc}]*[^\s\p{Cc}])?$')
                              message: must be one line, not empty, with no space at either end
                        extensions:
                          description: SASL extensions, such as `logicalCluster`. This applies only to OAUTHBEARER.
                          type: object
                          maxProperties: 8
                          additionalProperties:
                            type: string
                            maxLength: 255
                            x-kubernetes-validations:
                              - rule: self.matches(r'^[!-~]+$')
                                message: must be one word of ASCII
                        tokenCa:
                          description: The certificate authorities to trust for the token server, instead of the system's. This applies only to OAUTHBEARER.
                          type: object
                          required:
                            - secretName
                          properties:
                            secretName:
                              type: string
                              maxLength: 253
                              x-kubernetes-validations:
                                - rule: self.matches(r'^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$')
                                  message: must be the name of a Secret in the resource's own namespace
                              description: The name of a Secret in the resource's namespace.
                            key:
                              default: ca.crt
                              description: "The key in the Secret that contains one or more PEM certificates. Default: ca.crt."
                              type: string
                              maxLength: 253
                              x-kubernetes-validations:
                                - rule: self.matches(r'^[A-Za-z0-9._-]+$')
                                  message: must be a key of the Secret
                        allowCleartext:
                          description: Allows PLAIN or OAUTHBEARER without TLS, or an `http` token URL. Anyone on the network can then read the secret.
                          type: boolean
                    admin:
                      description: Separate credentials that only the operator uses. They never reach a pod.
                      type: object
                      properties:
                        tls:
                          description: The operator's TLS settings. `ca` and `client` each replace the same field of `kafka.tls`.
                          type: object
                          properties:
                            ca:
                              description: The certificate authorities to trust instead of the system's.
                              type: object
                              required:
                                - secretName
                              properties:
                                secretName:
                                  type: string
                                  maxLength: 253
                                  x-kubernetes-validations:
                                    - rule: self.matches(r'^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$')
                                      message: must be the name of a Secret in the resource's own namespace
                                  description: The name of a Secret in the resource's namespace.
                                key:
                                  default: ca.crt
                                  description: "The key in the Secret that contains one or more PEM certificates. Default: ca.crt."
                                  type: string
                                  maxLength: 253
                                  x-kubernetes-validations:
                                    - rule: self.matches(r'^[A-Za-z0-9._-]+$')
                                      message: must be a key of the Secret
                            client:
                              description: The client certificate, for mutual TLS.
                              type: object
                              required:
                                - secretName
                              properties:
                                secretName:
                                  type: string
                                  maxLength: 253
                                  x-kubernetes-validations:
                                    - rule: self.matches(r'^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$')
                                      message: must be the name of a Secret in the resource's own namespace
                                  description: The name of a Secret in the resource's namespace.
                                certKey:
                                  default: tls.crt
                                  description: "The key in the Secret that contains the PEM certificate and its chain. Default: tls.crt."
                                  type: string
                                  maxLength: 253
                                  x-kubernetes-validations:
                                    - rule: self.matches(r'^[A-Za-z0-9._-]+$')
                                      message: must be a key of the Secret
                                keyKey:
                                  default: tls.key
                                  description: "The key in the Secret that contains the unencrypted PEM key, as PKCS#1, SEC1 or PKCS#8. Default: tls.key."
                                  type: string
                                  maxLength: 253
                                  x-kubernetes-validations:
                                    - rule: self.matches(r'^[A-Za-z0-9._-]+$')
                                      message: must be a key of the Secret
                        sasl:
                          description: The operator's SASL login, which replaces `kafka.sasl`.
                          type: object
                          required:
                            - mechanism
                            - password
                          x-kubernetes-validations:
                            - rule: has(self.username) != has(self.usernameFrom)
                              message: set either username or usernameFrom, and not both
                            - rule: self.mechanism != 'OAUTHBEARER' || has(self.tokenUrl)
                              fieldPath: .tokenUrl
                              message: "OAUTHBEARER needs the URL of the token server: set tokenUrl"
                            - rule: self.mechanism == 'OAUTHBEARER' || !(has(self.tokenUrl) || has(self.scope) || has(self.extensions) || has(self.tokenCa))
                              message: "tokenUrl, scope, extensions and tokenCa are for OAUTHBEARER: remove them"
                            - rule: "!has(self.tokenUrl) || self.tokenUrl.startsWith('https:') || has(self.allowCleartext) && self.allowCleartext"
                              fieldPath: .tokenUrl
                              message: "http shows the client's secret to the network: use https, or set allowCleartext to true"
                            - rule: "!has(self.extensions) || self.extensions.all(key, key.matches('^[A-Za-z]+$'))"
                              fieldPath: .extensions
                              message: the name of an extension may have only letters
                          properties:
                            mechanism:
                              type: string
                              enum:
                                - PLAIN
                                - SCRAM-SHA-256
                                - SCRAM-SHA-512
                                - OAUTHBEARER
                              description: The SASL mechanism.
                            username:
                              description: The user name. For OAUTHBEARER, this is the client id.
                              type: string
                              maxLength: 255
                              x-kubernetes-validations:
                                - rule: self.matches(r'^[^\s\p{Cc}]([^\p{Cc}]*[^\s\p{Cc}])?$')
                                  message: must be one line, not empty, with no space at either end
                            usernameFrom:
                              description: Reads the user name from a Secret instead of `username`.
                              type: object
                              required:
                                - secretName
                              properties:
                                secretName:
                                  type: string
                                  maxLength: 253
                                  x-kubernetes-validations:
                                    - rule: self.matches(r'^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$')
                                      message: must be the name of a Secret in the resource's own namespace
                                  description: The name of a Secret in the resource's namespace.
                                key:
                                  default: username
                                  description: "The key in the Secret that contains the user name. Default: username."
                                  type: string
                                  maxLength: 253
                                  x-kubernetes-validations:
                                    - rule: self.matches(r'^[A-Za-z0-9._-]+$')
                                      message: must be a key of the Secret
                            password:
                              type: object
                              required:
                                - secretName
                              description: The Secret that contains the password or, for OAUTHBEARER, the client secret. A final line break is dropped.
                              properties:
                                secretName:
                                  type: string
                                  maxLength: 253
                                  x-kubernetes-validations:
                                    - rule: self.matches(r'^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$')
                                      message: must be the name of a Secret in the resource's own namespace
                                  description: The name of a Secret in the resource's namespace.
                                key:
                                  default: password
                                  description: "The key in the Secret that contains the password. Default: password."
                                  type: string
                                  maxLength: 253
                                  x-kubernetes-validations:
                                    - rule: self.matches(r'^[A-Za-z0-9._-]+$')
                                      message: must be a key of the Secret
                            tokenUrl:
                              description: The URL at which the client credentials are exchanged for a token. OAUTHBEARER requires it.
                              type: string
                              maxLength: 2048
                              x-kubernetes-validations:
                                - rule: self.matches(r'^https?://([\w.-]+|\[[0-9A-Fa-f:.]+\])(:[0-9]{1,5})?([/?][!-~]*)?$')
                                  message: must be a URL without a login, such as https://login.example.com/token
                            scope:
                              description: The scopes to request, separated by spaces. This applies only to OAUTHBEARER.
                              type: string
                              maxLength: 1024
                              x-kubernetes-validations:
                                - rule: self.matches(r'^[^\s\p{Cc}]([^\p{Cc}]*[^\s\p{Cc}])?$')
                                  message: must be one line, not empty, with no space at either end
                            extensions:
                              description: SASL extensions, such as `logicalCluster`. This applies only to OAUTHBEARER.
                              type: object
                              maxProperties: 8
                              additionalProperties:
                                type: string
                                maxLength: 255
                                x-kubernetes-validations:
                                  - rule: self.matches(r'^[!-~]+$')
                                    message: must be one word of ASCII
                            tokenCa:
                              description: The certificate authorities to trust for the token server, instead of the system's. This applies only to OAUTHBEARER.
                              type: object
                              required:
                                - secretName
                              properties:
                                secretName:
                                  type: string
                                  maxLength: 253
                                  x-kubernetes-validations:
                                    - rule: self.matches(r'^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$')
                                      message: must be the name of a Secret in the resource's own namespace
                                  description: The name of a Secret in the resource's namespace.
                                key:
                                  default: ca.crt
                                  description: "The key in the Secret that contains one or more PEM certificates. Default: ca.crt."
                                  type: string
                                  maxLength: 253
                                  x-kubernetes-validations:
                                    - rule: self.matches(r'^[A-Za-z0-9._-]+$')
                                      message: must be a key of the Secret
                            allowCleartext:
                              description: Allows PLAIN or OAUTHBEARER without TLS, or an `http` token URL. Anyone on the network can then read the secret.
                              type: boolean
                pulsar:
                  description: The Pulsar cluster. Set either this or `kafka`.
                  type: object
                  required:
                    - serviceUrl
                    - adminUrl
                  x-kubernetes-validations:
                    - rule: "!has(self.tls) || self.serviceUrl.startsWith('pulsar+ssl:')"
                      fieldPath: .serviceUrl
                      message: "tls is set, but this URL does not use it: write pulsar+ssl://, or remove tls"
                    - rule: "!(has(self.tls) || has(self.admin) && has(self.admin.tls)) || self.adminUrl.startsWith('https:')"
                      fieldPath: .adminUrl
                      message: "tls is set, but this URL does not use it: write https://, or remove tls"
                    - rule: "!has(self.token) || self.serviceUrl.startsWith('pulsar+ssl:') || has(self.allowCleartext) && self.allowCleartext"
                      fieldPath: .serviceUrl
                      message: "pulsar:// shows the token to the network: write pulsar+ssl://, or set allowCleartext to true"
                    - rule: "!(has(self.token) || has(self.admin) && has(self.admin.token)) || self.adminUrl.startsWith('https:') || has(self.allowCleartext) && self.allowCleartext"
                      fieldPath: .adminUrl
                      message: "http:// shows the token to the network: write https://, or set allowCleartext to true"
                  properties:
                    serviceUrl:
                      type: string
                      maxLength: 2048
                      x-kubernetes-validations:
                        - rule: self.matches(r'^pulsar(\+ssl)?://([A-Za-z0-9._-]+|\[[0-9A-Fa-f:.]+\])(:[0-9]{1,5})?(,([A-Za-z0-9._-]+|\[[0-9A-Fa-f:.]+\])(:[0-9]{1,5})?)*/?$')
                          message: must be a URL such as pulsar://pulsar:6650 or pulsar+ssl://pulsar:6651
                      description: The URL that the consumer pods connect to.
                    adminUrl:
                      type: string
                      maxLength: 2048
                      x-kubernetes-validations:
                        - rule: self.matches(r'^https?://([A-Za-z0-9._-]+|\[[0-9A-Fa-f:.]+\])(:[0-9]{1,5})?(/[A-Za-z0-9._~/-]*)?$')
                          message: must be one URL, without a login, such as http://pulsar:8080
                      description: The URL of the admin API, which the operator uses.
                    tls:
                      description: The TLS settings for `pulsar+ssl://` and `https://` URLs. Without `ca`, the system's certificate authorities are trusted.
                      type: object
                      properties:
                        ca:
                          description: The certificate authorities to trust instead of the system's.
                          type: object
                          required:
                            - secretName
                          properties:
                            secretName:
                              type: string
                              maxLength: 253
                              x-kubernetes-validations:
                                - rule: self.matches(r'^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$')
                                  message: must be the name of a Secret in the resource's own namespace
                              description: The name of a Secret in the resource's namespace.
                            key:
                              default: ca.crt
                              description: "The key in the Secret that contains one or more PEM certificates. Default: ca.crt."
                              type: string
                              maxLength: 253
                              x-kubernetes-validations:
                                - rule: self.matches(r'^[A-Za-z0-9._-]+$')
                                  message: must be a key of the Secret
                        client:
                          description: The client certificate, for mutual TLS.
                          type: object
                          required:
                            - secretName
                          properties:
                            secretName:
                              type: string
                              maxLength: 253
                              x-kubernetes-validations:
                                - rule: self.matches(r'^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$')
                                  message: must be the name of a Secret in the resource's own namespace
                              description: The name of a Secret in the resource's namespace.
                            certKey:
                              default: tls.crt
                              description: "The key in the Secret that contains the PEM certificate and its chain. Default: tls.crt."
                              type: string
                              maxLength: 253
                              x-kubernetes-validations:
                                - rule: self.matches(r'^[A-Za-z0-9._-]+$')
                                  message: must be a key of the Secret
                            keyKey:
                              default: tls.key
                              description: "The key in the Secret that contains the unencrypted PEM key, as PKCS#1, SEC1 or PKCS#8. Default: tls.key."
                              type: string
                              maxLength: 253
                              x-kubernetes-validations:
                                - rule: self.matches(r'^[A-Za-z0-9._-]+$')
                                  message: must be a key of the Secret
                    token:
                      description: Logs in with a token.
                      type: object
                      required:
                        - secretName
                      properties:
                        secretName:
                          type: string
                          maxLength: 253
                          x-kubernetes-validations:
                            - rule: self.matches(r'^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$')
                              message: must be the name of a Secret in the resource's own namespace
                          description: The name of a Secret in the resource's namespace.
                        key:
                          default: token
                          description: "The key in the Secret that contains the token. Default: token."
                          type: string
                          maxLength: 253
                          x-kubernetes-validations:
                            - rule: self.matches(r'^[A-Za-z0-9._-]+$')
                              message: must be a key of the Secret
                    admin:
                      description: Separate credentials that only the operator uses. They never reach a pod.
                      type: object
                      properties:
                        tls:
                          description: The operator's TLS settings. `ca` and `client` each replace the same field of `pulsar.tls`.
                          type: object
                          properties:
                            ca:
                              description: The certificate authorities to trust instead of the system's.
                              type: object
                              required:
                                - secretName
                              properties:
                                secretName:
                                  type: string
                                  maxLength: 253
                                  x-kubernetes-validations:
                                    - rule: self.matches(r'^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$')
                                      message: must be the name of a Secret in the resource's own namespace
                                  description: The name of a Secret in the resource's namespace.
                                key:
                                  default: ca.crt
                                  description: "The key in the Secret that contains one or more PEM certificates. Default: ca.crt."
                                  type: string
                                  maxLength: 253
                                  x-kubernetes-validations:
                                    - rule: self.matches(r'^[A-Za-z0-9._-]+$')
                                      message: must be a key of the Secret
                            client:
                              description: The client certificate, for mutual TLS.
                              type: object
                              required:
                                - secretName
                              properties:
                                secretName:
                                  type: string
                                  maxLength: 253
                                  x-kubernetes-validations:
                                    - rule: self.matches(r'^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$')
                                      message: must be the name of a Secret in the resource's own namespace
                                  description: The name of a Secret in the resource's namespace.
                                certKey:
                                  default: tls.crt
                                  description: "The key in the Secret that contains the PEM certificate and its chain. Default: tls.crt."
                                  type: string
                                  maxLength: 253
                                  x-kubernetes-validations:
                                    - rule: self.matches(r'^[A-Za-z0-9._-]+$')
                                      message: must be a key of the Secret
                                keyKey:
                                  default: tls.key
                                  description: "The key in the Secret that contains the unencrypted PEM key, as PKCS#1, SEC1 or PKCS#8. Default: tls.key."
                                  type: string
                                  maxLength: 253
                                  x-kubernetes-validations:
                                    - rule: self.matches(r'^[A-Za-z0-9._-]+$')
                                      message: must be a key of the Secret
                        token:
                          description: The operator's token, which replaces `pulsar.token`.
                          type: object
                          required:
                            - secretName
                          properties:
                            secretName:
                              type: string
                              maxLength: 253
                              x-kubernetes-validations:
                                - rule: self.matches(r'^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$')
                                  message: must be the name of a Secret in the resource's own namespace
                              description: The name of a Secret in the resource's namespace.
                            key:
                              default: token
                              description: "The key in the Secret that contains the token. Default: token."
                              type: string
                              maxLength: 253
                              x-kubernetes-validations:
                                - rule: self.matches(r'^[A-Za-z0-9._-]+$')
                                  message: must be a key of the Secret
                    allowCleartext:
                      description: Allows a token to be sent over `pulsar://` or `http://`, where anyone on the network can read it.
                      type: boolean
                profile:
                  default: Durable
                  description: "What topics and clients favour when a broker fails. `Durable` keeps every record, and `Available` stays writable. Default: Durable."
                  type: string
                  enum:
                    - Durable
                    - Available
                topics:
                  description: The topics that this resource manages, whether it creates them or they already exist. The operator never deletes a topic. A topic that is read but not listed here is used as it is.
                  maxItems: 256
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - name
                  x-kubernetes-validations:
                    - rule: self.size() > 64 || self.all(a, self.exists_one(b, b.name == a.name))
                      message: "two topics have one name: rename or remove one"
                  items:
                    type: object
                    required:
                      - name
                    properties:
                      name:
                        type: string
                        maxLength: 249
                        x-kubernetes-validations:
                          - rule: self.matches(r'^((persistent://)?(\w[\w.=:-]*/){2})?(\.*[\w-][\w.-]*|\.{3,})$')
                            message: "is not a legal topic name: use only letters, digits, '.', '_' and '-'; on Pulsar, persistent://tenant/namespace/ may come first"
                        description: The name of the topic.
                      partitions:
                        description: The number of partitions. If it is omitted, an existing topic keeps its count, and a new topic that only Global event types read gets 1. Any other new topic needs this field, except on Pulsar, where the topic is then created without partitions.
                        type: integer
                        minimum: 1
                        maximum: 10000
                      replicationFactor:
                        description: The number of replicas. On Kafka, a change moves replicas between brokers. On Pulsar, it applies from the next ledger on. If it is omitted, an existing topic keeps its own and a new topic gets 3, or 2 on a Pulsar cluster of exactly three bookies.
                        type: integer
                        minimum: 1
                        maximum: 32
                      config:
                        description: The topic's config, such as `retention.ms`, or on Pulsar its topic policies. A key that is not listed keeps its value on the broker, also when you remove it from here.
                        type: object
                        maxProperties: 128
                        additionalProperties:
                          x-kubernetes-preserve-unknown-fields: true
                      growth:
                        description: "What happens when raising `partitions` would reorder keys. `Refuse` leaves the topic as it is. `Ordered`, which is for Kafka only, has consumers finish the old partitions before they read the new ones. `Unordered` adds the partitions and accepts the reordering. A topic that was never written to, or that only None event types read, grows whatever this says. A topic that a Global event type reads without `key` never grows. Default: Refuse."
                        type: string
                        enum:
                          - Refuse
                          - Ordered
                          - Unordered
                      producerRefresh:
                        description: "For `growth: Ordered`, how long every producer needs to learn of new partitions and to deliver the records that it had buffered. Keys that move to a new partition wait this long. The time is the metadata refresh plus the delivery timeout: with default settings, 7 minutes for Java and 10 for librdkafka. The exact value `6m` was the default of an earlier release and is read as `11m`, so write `360s` to mean six minutes. Default: 11m."
                        x-kubernetes-validations:
                          - rule: type(self) in [string] && [0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15].all(i, i >= size(self) || self.charAt(i) in ["0","1","2","3","4","5","6","7","8","9",".","+","h","m","s","u","n","µ","μ"]) && (self.endsWith('h') || self.endsWith('m') || self.endsWith('s')) && duration(self) >= duration('1s') && duration(self) <= duration('720h')
                            message: "must be a duration from 1s to 720h, with its unit: write 30s, 5m or 1h30m"
                        x-kubernetes-int-or-string: true
                eventTypes:
                  description: The event types to consume. Each gets one consumer group and one workload.
                  maxItems: 64
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - name
                  x-kubernetes-validations:
                    - rule: self.size() > 64 || self.all(a, self.exists_one(b, b.name == a.name))
                      message: "two event types have one name: rename or remove one"
                  items:
                    type: object
                    required:
                      - name
                      - ordering
                    x-kubernetes-validations:
                      - rule: "!has(self.scaleTargetRef) || self.ordering != 'Global'"
                        fieldPath: .scaleTargetRef
                        message: "only a workload that the operator makes can be kept to one pod: use a template, or PerKey"
                      - rule: "!has(self.scaleTargetRef) || has(self.groupId)"
                        fieldPath: .groupId
                        message: "scaleTargetRef needs the group that the workload reads as: set groupId"
                      - rule: "!has(self.scaleTargetRef) || !has(self.template)"
                        fieldPath: .template
                        message: "with scaleTargetRef the operator makes no pods: remove template, or scaleTargetRef"
                      - rule: "!has(self.scaleTargetRef) || !has(self.workload)"
                        fieldPath: .workload
                        message: "with scaleTargetRef the operator makes no workload: remove workload, or scaleTargetRef"
                      - rule: "!(has(self.rollout)) || self.ordering != 'Global' && !has(self.scaleTargetRef)"
                        fieldPath: .rollout
                        message: "a Global event type has one pod that is never overlapped, and a scaleTargetRef workload has its own settings: remove rollout"
                      - rule: "!(has(self.disruptionBudget) && self.disruptionBudget) || self.ordering != 'Global' && !has(self.scaleTargetRef)"
                        fieldPath: .disruptionBudget
                        message: "a Global event type has one pod that is never overlapped, and a scaleTargetRef workload has its own settings: remove disruptionBudget"
                      - rule: "!has(self.scaleTargetRef) || !has(self.delivery)"
                        fieldPath: .delivery
                        message: "the operator can add the dispatcher only to pods that it makes: use a template in place of scaleTargetRef, or remove delivery"
                      - rule: has(self.topic) != has(self.topics)
                        message: set either topic or topics, and not both
                      - rule: self.ordering != 'Global' || !has(self.topics)
                        fieldPath: .topics
                        message: "there is no Global order across topics: set topic, or use PerKey"
                      - rule: self.ordering != 'Global' || !has(self.scaling) || !(has(self.scaling.mode) || has(self.scaling.minReplicas) || has(self.scaling.maxReplicas) || has(self.scaling.scaleDownAfter) || has(self.scaling.schedules))
                        fieldPath: .scaling
                        message: "a Global event type has exactly one pod: keep only targetLag under scaling, or use PerKey"
                      - rule: self.ordering == 'Global' || !has(self.key)
                        fieldPath: .key
                        message: "key is the one key of a Global event type: remove it, or use Global"
                      - rule: self.ordering == 'Global' || !has(self.failoverAfter)
                        fieldPath: .failoverAfter
                        message: "only a Global event type waits for a silent node: remove failoverAfter"
                    properties:
                      name:
                        type: string
                        maxLength: 63
                        x-kubernetes-validations:
                          - rule: self.matches(r'^[A-Za-z0-9]([A-Za-z0-9._-]*[A-Za-z0-9])?$')
                            message: must start and end with a letter or digit, with only those and '.', '_' or '-' between
                        description: The name of the event type, such as `user_login` or `OrderCreated`.
                      topic:
                        description: The topic to read.
                        type: string
                        maxLength: 249
                        x-kubernetes-validations:
                          - rule: self.matches(r'^((persistent://)?(\w[\w.=:-]*/){2})?(\.*[\w-][\w.-]*|\.{3,})$')
                            message: "is not a legal topic name: use only letters, digits, '.', '_' and '-'; on Pulsar, persistent://tenant/namespace/ may come first"
                      topics:
                        description: Several topics for one workload to read, instead of `topic`. A Global event type cannot use this.
                        minItems: 1
                        maxItems: 64
                        type: array
                        x-kubernetes-list-type: set
                        items:
                          type: string
                          maxLength: 249
                          x-kubernetes-validations:
                            - rule: self.matches(r'^((persistent://)?(\w[\w.=:-]*/){2})?(\.*[\w-][\w.-]*|\.{3,})$')
                              message: "is not a legal topic name: use only letters, digits, '.', '_' and '-'; on Pulsar, persistent://tenant/namespace/ may come first"
                      ordering:
                        type: string
                        enum:
                          - Global
                          - PerKey
                          - None
                        description: The order that must be kept. With `Global`, one pod reads every record in order. With `PerKey`, pods scale with lag and the records of each key stay in order. `None` scales in the same way, and is for work without keys.
                      key:
                        description: The key with which producers send every record of a Global event type. It is required if the topic has more than one partition. Other orderings cannot use it.
                        type: string
                        maxLength: 1024
                        x-kubernetes-validations:
                          - rule: self.matches(r'^[^\s\p{Cc}]([^\p{Cc}]*[^\s\p{Cc}])?$')
                            message: must be one line, not empty, with no space at either end
                      accepts:
                        description: The values of the `event-type` header that this event type handles, or `['*']` for all. Records with other values are skipped. If it is omitted, the event type handles its own name, skips what the resource's other event types on the topic handle, and stops at any other value.
                        minItems: 1
                        maxItems: 32
                        type: array
                        items:
                          type: string
                          maxLength: 128
                          x-kubernetes-validations:
                            - rule: self.matches(r'^[^\s\p{Cc},]([^\p{Cc},]*[^\s\p{Cc},])?$')
                              message: must be one value of the header, with no comma and no space at either end
                      delivery:
                        description: Posts each record to the application over HTTP, so that it needs no Kafka client and no credentials. The operator adds a container for that. It is for Kafka only, and cannot be used with `scaleTargetRef`.
                        type: object
                        required:
                          - port
                        x-kubernetes-validations:
                          - rule: self.port != 9714
                            fieldPath: .port
                            message: "the dispatcher itself listens on port 9714: use another"
                        properties:
                          port:
                            type: integer
                            minimum: 1
                            maximum: 65535
                            description: The port on which the application listens. It must accept connections to localhost.
                          path:
                            description: "The path to which records are posted. It may have a query. Default: /."
                            type: string
                            maxLength: 1024
                            x-kubernetes-validations:
                              - rule: self.matches(r'^/([\w.~!$&()*+,;=:@/?-]|%[0-9A-Fa-f]{2})*$')
                                message: "must begin with '/', and have its spaces and other special characters percent-encoded: write, for example, /orders"
                          concurrency:
                            description: "The most requests that one pod awaits at once, not counting those that have passed `timeout`. The dispatcher uses fewer while the application is overloaded. A Global event type gets one record at a time, whatever this says. Default: 64."
                            type: integer
                            minimum: 1
                            maximum: 1000
                          timeout:
                            description: "How long the application may take to answer, before the record is sent again. The limit is 10m. After a crash of the dispatcher, its partitions wait this long for the requests that the application may still be working on. Default: 30s."
                            x-kubernetes-validations:
                              - rule: type(self) in [string] && [0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15].all(i, i >= size(self) || self.charAt(i) in ["0","1","2","3","4","5","6","7","8","9",".","+","h","m","s","u","n","µ","μ"]) && (self.endsWith('h') || self.endsWith('m') || self.endsWith('s')) && duration(self) >= duration('1s') && duration(self) <= duration('720h')
                                message: "must be a duration from 1s to 720h, with its unit: write 30s, 5m or 1h30m"
                            x-kubernetes-int-or-string: true
                          deadLetter:
                            description: Moves aside the records that the application answers with 400 or 422. Without it, such a record blocks its key.
                            type: object
                            required:
                              - topic
                            properties:
                              topic:
                                type: string
                                maxLength: 249
                                x-kubernetes-validations:
                                  - rule: self.matches(r'^((persistent://)?(\w[\w.=:-]*/){2})?(\.*[\w-][\w.-]*|\.{3,})$')
                                    message: "is not a legal topic name: use only letters, digits, '.', '_' and '-'; on Pulsar, persistent://tenant/namespace/ may come first"
                                description: The topic for those records. List it under `topics` to have it created.
                      groupId:
                        description: The consumer group. The default is `<namespace>.<name>.<event type>`. Set it to continue from the offsets of an existing group.
                        type: string
                        maxLength: 255
                        x-kubernetes-validations:
                          - rule: self.matches(r'^[^\s\p{Cc}]([^\p{Cc}]*[^\s\p{Cc}])?$')
                            message: must be one line, not empty, with no space at either end
                      startFrom:
                        description: "Where a new group starts to read. The operator commits this position before the first pod starts, and never moves an existing offset for it. Default: Earliest."
                        type: string
                        enum:
                          - Earliest
                          - Latest
                      readCommitted:
                        description: "Declares that the application reads with `isolation.level=read_committed`. `growth: Ordered` requires that, and the operator cannot detect it. With `delivery` it is not needed. Default: false."
                        type: boolean
                      checkProducers:
                        description: "Whether the operator samples the newest records, to report producers that break the order. It has no effect under `ordering: None`, or on Pulsar. Default: true."
                        type: boolean
                      paused:
                        description: "Stops all pods of the event type. Its offsets are kept. Default: false."
                        type: boolean
                      failoverAfter:
                        description: Replaces the pod of a Global event type when its node has been unreachable for this long and the broker has dropped its group member. The risk is that a frozen process resumes beside its replacement. If it is omitted, a person must release the pod. Other orderings cannot use it.
                        x-kubernetes-validations:
                          - rule: type(self) in [string] && [0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15].all(i, i >= size(self) || self.charAt(i) in ["0","1","2","3","4","5","6","7","8","9",".","+","h","m","s","u","n","µ","μ"]) && (self.endsWith('h') || self.endsWith('m') || self.endsWith('s')) && duration(self) >= duration('1s') && duration(self) <= duration('720h')
                            message: "must be a duration from 1s to 720h, with its unit: write 30s, 5m or 1h30m"
                        x-kubernetes-int-or-string: true
                      scaleTargetRef:
                        description: Scales a workload that you own, instead of creating one. It requires `groupId`. A Global event type cannot use this.
                        type: object
                        required:
                          - name
                        properties:
                          apiVersion:
                            description: "The API group and version of the workload. Default: apps/v1."
                            type: string
                            maxLength: 253
                            x-kubernetes-validations:
                              - rule: self.matches(r'^([a-z0-9][a-z0-9.-]*/)?v[a-z0-9]+$')
                                message: must be a group and a version, such as apps/v1
                          kind:
                            description: "The kind of the workload. Any kind that has the `scale` subresource works. Default: Deployment."
                            type: string
                            maxLength: 63
                            x-kubernetes-validations:
                              - rule: self.matches(r'^[A-Za-z][A-Za-z0-9]*$')
                                message: must be a kind, such as Deployment
                          name:
                            type: string
                            maxLength: 253
                            x-kubernetes-validations:
                              - rule: self.matches(r'^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$')
                                message: must be the name of a workload in the resource's namespace
                            description: The name of the workload, which must be in the resource's namespace.
                      workload:
                        description: Labels and annotations for this event type's workload. They are merged over `spec.workload`.
                        type: object
                        properties:
                          labels:
                            description: Labels to add to the workload, beside the operator's own.
                            type: object
                            maxProperties: 64
                            additionalProperties:
                              type: string
                          annotations:
                            description: Annotations to add to the workload, such as those for Reloader.
                            type: object
                            maxProperties: 64
                            additionalProperties:
                              type: string
                      rollout:
                        description: How the pods are replaced when their template changes. A Global event type cannot use this.
                        type: object
                        x-kubernetes-validations:
                          - rule: "!has(self.strategy) || self.strategy != 'Recreate' || !(has(self.maxSurge) || has(self.maxUnavailable))"
                            message: "maxSurge and maxUnavailable are for RollingUpdate: remove them, or the strategy"
                          - rule: "!has(self.maxSurge) || !has(self.maxUnavailable) || self.maxSurge + self.maxUnavailable > 0"
                            message: "with maxSurge and maxUnavailable both 0, no pod could be replaced: raise one of them"
                        properties:
                          strategy:
                            description: "With `RollingUpdate`, the old pods work on until a new one has joined the group and stayed. With `Recreate`, all old pods have ended before a new one starts. Default: RollingUpdate."
                            type: string
                            enum:
                              - RollingUpdate
                              - Recreate
                          maxSurge:
                            description: How many extra pods a rolling update may run. The default is a quarter of the pods.
                            type: integer
                            minimum: 0
                            maximum: 10000
                          maxUnavailable:
                            description: How many pods a rolling update may lack. The default is none until a new pod has stayed in the group, and then a quarter of the pods.
                            type: integer
                            minimum: 0
                            maximum: 10000
                      disruptionBudget:
                        description: Lets a node drain evict only one pod at a time. The budget is removed while a pod has been missing for five minutes, so it cannot block a drain for good. A Global event type cannot use this.
                        type: boolean
                      scaling:
                        description: How the number of pods follows lag. A Global event type may set only `targetLag`.
                        type: object
                        x-kubernetes-validations:
                          - rule: "!has(self.minReplicas) || !has(self.maxReplicas) || self.minReplicas <= self.maxReplicas"
                            fieldPath: .minReplicas
                            message: "minReplicas is above maxReplicas: lower it, or raise maxReplicas"
                          - rule: "!has(self.mode) || self.mode != 'External' || !(has(self.maxReplicas) || has(self.scaleDownAfter) || has(self.schedules))"
                            fieldPath: .mode
                            message: "under External, the HPA decides on maxReplicas, scaleDownAfter and schedules: remove them"
                        properties:
                          mode:
                            description: "Who chooses the number of pods. With `Lag`, the operator does. With `External`, the workload starts with `minReplicas` and an HPA takes over, while the operator still reports lag and order. Default: Lag."
                            type: string
                            enum:
                              - Lag
                              - External
                          minReplicas:
                            description: "The minimum number of pods. With 0, the event type scales to zero while there is nothing to read. Default: 1."
                            type: integer
                            minimum: 0
                            maximum: 10000
                          maxReplicas:
                            description: The maximum number of pods. On Kafka, both the default and the upper limit are the number of pods that can each be assigned a partition. On Pulsar, the default is 10 or the partition count, whichever is greater.
                            type: integer
                            minimum: 1
                            maximum: 10000
                          targetLag:
                            description: "How long a record may wait before it is processed. For a Global event type, this affects only status and alerts. Default: 30s."
                            x-kubernetes-validations:
                              - rule: type(self) in [string] && [0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15].all(i, i >= size(self) || self.charAt(i) in ["0","1","2","3","4","5","6","7","8","9",".","+","h","m","s","u","n","µ","μ"]) && (self.endsWith('h') || self.endsWith('m') || self.endsWith('s')) && duration(self) >= duration('1s') && duration(self) <= duration('720h')
                                message: "must be a duration from 1s to 720h, with its unit: write 30s, 5m or 1h30m"
                            x-kubernetes-int-or-string: true
                          scaleDownAfter:
                            description: Pods are removed only after fewer pods would have been enough for this long. Set it for applications that are slow to warm up.
                            x-kubernetes-validations:
                              - rule: type(self) in [string] && [0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15].all(i, i >= size(self) || self.charAt(i) in ["0","1","2","3","4","5","6","7","8","9",".","+","h","m","s","u","n","µ","μ"]) && (self.endsWith('h') || self.endsWith('m') || self.endsWith('s')) && duration(self) >= duration('1s') && duration(self) <= duration('720h')
                                message: "must be a duration from 1s to 720h, with its unit: write 30s, 5m or 1h30m"
                            x-kubernetes-int-or-string: true
                          schedules:
                            description: Time windows with a higher `minReplicas`, for peaks that you know of in advance. If several are open, the highest minimum applies.
                            maxItems: 16
                            type: array
                            items:
                              type: object
                              required:
                                - start
                                - end
                                - minReplicas
                              x-kubernetes-validations:
                                - rule: self.start != self.end
                                  fieldPath: .end
                                  message: "start and end are the same: change one, or set scaling.minReplicas"
                              properties:
                                start:
                                  type: string
                                  maxLength: 100
                                  x-kubernetes-validations:
                                    - rule: self.matches(r'^\s*([\w*?,/-]+\s+){4}[\w*?,/-]+\s*$')
                                      message: 'must be a cron expression of five fields: write minute, hour, day of month, month and day of week, such as "30 8 * * 1-5"'
                                  description: When the window opens, as a cron expression. Allow for the time that pods take to start.
                                end:
                                  type: string
                                  maxLength: 100
                                  x-kubernetes-validations:
                                    - rule: self.matches(r'^\s*([\w*?,/-]+\s+){4}[\w*?,/-]+\s*$')
                                      message: 'must be a cron expression of five fields: write minute, hour, day of month, month and day of week, such as "30 8 * * 1-5"'
                                  description: When the window closes, as a cron expression.
                                timeZone:
                                  description: "The time zone of `start` and `end`, as an IANA name such as `Europe/Berlin`. Default: UTC."
                                  type: string
                                  maxLength: 64
                                minReplicas:
                                  type: integer
                                  minimum: 1
                                  maximum: 10000
                                  description: The minimum number of pods while the window is open. It is capped by `maxReplicas` and by the partitions.
                      template:
                        description: A pod template that is merged over `spec.template`. Maps are merged, lists of named items are merged by name, and other lists are replaced.
                        type: object
                        properties:
                          metadata:
                            type: object
                            properties:
                              labels:
                                type: object
                                additionalProperties:
                                  type: string
                              annotations:
                                type: object
                                additionalProperties:
                                  type: string
                              name:
                                type: string
                              creationTimestamp:
                                type: string
                          spec:
                            type: object
                            properties:
                              activeDeadlineSeconds:
                                type: integer
                                format: int64
                              affinity:
                                type: object
                                properties:
                                  nodeAffinity:
                                    type: object
                                    properties:
                                      preferredDuringSchedulingIgnoredDuringExecution:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            preference:
                                              type: object
                                              properties:
                                                matchExpressions:
                                                  type: array
                                                  items:
                                                    type: object
                                                    properties:
                                                      key:
                                                        type: string
                                                      operator:
                                                        type: string
                                                      values:
                                                        type: array
                                                        items:
                                                          type: string
                                                matchFields:
                                                  type: array
                                                  items:
                                                    type: object
                                                    properties:
                                                      key:
                                                        type: string
                                                      operator:
                                                        type: string
                                                      values:
                                                        type: array
                                                        items:
                                                          type: string
                                            weight:
                                              type: integer
                                              format: int32
                                      requiredDuringSchedulingIgnoredDuringExecution:
                                        type: object
                                        properties:
                                          nodeSelectorTerms:
                                            type: array
                                            items:
                                              type: object
                                              properties:
                                                matchExpressions:
                                                  type: array
                                                  items:
                                                    type: object
                                                    properties:
                                                      key:
                                                        type: string
                                                      operator:
                                                        type: string
                                                      values:
                                                        type: array
                                                        items:
                                                          type: string
                                                matchFields:
                                                  type: array
                                                  items:
                                                    type: object
                                                    properties:
                                                      key:
                                                        type: string
                                                      operator:
                                                        type: string
                                                      values:
                                                        type: array
                                                        items:
                                                          type: string
                                  podAffinity:
                                    type: object
                                    properties:
                                      preferredDuringSchedulingIgnoredDuringExecution:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            podAffinityTerm:
                                              type: object
                                              properties:
                                                labelSelector:
                                                  type: object
                                                  properties:
                                                    matchExpressions:
                                                      type: array
                                                      items:
                                                        type: object
                                                        properties:
                                                          key:
                                                            type: string
                                                          operator:
                                                            type: string
                                                          values:
                                                            type: array
                                                            items:
                                                              type: string
                                                    matchLabels:
                                                      type: object
                                                      additionalProperties:
                                                        type: string
                                                matchLabelKeys:
                                                  type: array
                                                  items:
                                                    type: string
                                                mismatchLabelKeys:
                                                  type: array
                                                  items:
                                                    type: string
                                                namespaceSelector:
                                                  type: object
                                                  properties:
                                                    matchExpressions:
                                                      type: array
                                                      items:
                                                        type: object
                                                        properties:
                                                          key:
                                                            type: string
                                                          operator:
                                                            type: string
                                                          values:
                                                            type: array
                                                            items:
                                                              type: string
                                                    matchLabels:
                                                      type: object
                                                      additionalProperties:
                                                        type: string
                                                namespaces:
                                                  type: array
                                                  items:
                                                    type: string
                                                topologyKey:
                                                  type: string
                                            weight:
                                              type: integer
                                              format: int32
                                      requiredDuringSchedulingIgnoredDuringExecution:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            labelSelector:
                                              type: object
                                              properties:
                                                matchExpressions:
                                                  type: array
                                                  items:
                                                    type: object
                                                    properties:
                                                      key:
                                                        type: string
                                                      operator:
                                                        type: string
                                                      values:
                                                        type: array
                                                        items:
                                                          type: string
                                                matchLabels:
                                                  type: object
                                                  additionalProperties:
                                                    type: string
                                            matchLabelKeys:
                                              type: array
                                              items:
                                                type: string
                                            mismatchLabelKeys:
                                              type: array
                                              items:
                                                type: string
                                            namespaceSelector:
                                              type: object
                                              properties:
                                                matchExpressions:
                                                  type: array
                                                  items:
                                                    type: object
                                                    properties:
                                                      key:
                                                        type: string
                                                      operator:
                                                        type: string
                                                      values:
                                                        type: array
                                                        items:
                                                          type: string
                                                matchLabels:
                                                  type: object
                                                  additionalProperties:
                                                    type: string
                                            namespaces:
                                              type: array
                                              items:
                                                type: string
                                            topologyKey:
                                              type: string
                                  podAntiAffinity:
                                    type: object
                                    properties:
                                      preferredDuringSchedulingIgnoredDuringExecution:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            podAffinityTerm:
                                              type: object
                                              properties:
                                                labelSelector:
                                                  type: object
                                                  properties:
                                                    matchExpressions:
                                                      type: array
                                                      items:
                                                        type: object
                                                        properties:
                                                          key:
                                                            type: string
                                                          operator:
                                                            type: string
                                                          values:
                                                            type: array
                                                            items:
                                                              type: string
                                                    matchLabels:
                                                      type: object
                                                      additionalProperties:
                                                        type: string
                                                matchLabelKeys:
                                                  type: array
                                                  items:
                                                    type: string
                                                mismatchLabelKeys:
                                                  type: array
                                                  items:
                                                    type: string
                                                namespaceSelector:
                                                  type: object
                                                  properties:
                                                    matchExpressions:
                                                      type: array
                                                      items:
                                                        type: object
                                                        properties:
                                                          key:
                                                            type: string
                                                          operator:
                                                            type: string
                                                          values:
                                                            type: array
                                                            items:
                                                              type: string
                                                    matchLabels:
                                                      type: object
                                                      additionalProperties:
                                                        type: string
                                                namespaces:
                                                  type: array
                                                  items:
                                                    type: string
                                                topologyKey:
                                                  type: string
                                            weight:
                                              type: integer
                                              format: int32
                                      requiredDuringSchedulingIgnoredDuringExecution:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            labelSelector:
                                              type: object
                                              properties:
                                                matchExpressions:
                                                  type: array
                                                  items:
                                                    type: object
                                                    properties:
                                                      key:
                                                        type: string
                                                      operator:
                                                        type: string
                                                      values:
                                                        type: array
                                                        items:
                                                          type: string
                                                matchLabels:
                                                  type: object
                                                  additionalProperties:
                                                    type: string
                                            matchLabelKeys:
                                              type: array
                                              items:
                                                type: string
                                            mismatchLabelKeys:
                                              type: array
                                              items:
                                                type: string
                                            namespaceSelector:
                                              type: object
                                              properties:
                                                matchExpressions:
                                                  type: array
                                                  items:
                                                    type: object
                                                    properties:
                                                      key:
                                                        type: string
                                                      operator:
                                                        type: string
                                                      values:
                                                        type: array
                                                        items:
                                                          type: string
                                                matchLabels:
                                                  type: object
                                                  additionalProperties:
                                                    type: string
                                            namespaces:
                                              type: array
                                              items:
                                                type: string
                                            topologyKey:
                                              type: string
                              automountServiceAccountToken:
                                type: boolean
                              containers:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    args:
                                      type: array
                                      items:
                                        type: string
                                    command:
                                      type: array
                                      items:
                                        type: string
                                    env:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                          value:
                                            type: string
                                          valueFrom:
                                            type: object
                                            properties:
                                              configMapKeyRef:
                                                type: object
                                                properties:
                                                  key:
                                                    type: string
                                                  name:
                                                    type: string
                                                  optional:
                                                    type: boolean
                                              fieldRef:
                                                type: object
                                                properties:
                                                  apiVersion:
                                                    type: string
                                                  fieldPath:
                                                    type: string
                                              fileKeyRef:
                                                type: object
                                                properties:
                                                  key:
                                                    type: string
                                                  optional:
                                                    type: boolean
                                                  path:
                                                    type: string
                                                  volumeName:
                                                    type: string
                                              resourceFieldRef:
                                                type: object
                                                properties:
                                                  containerName:
                                                    type: string
                                                  divisor:
                                                    x-kubernetes-preserve-unknown-fields: true
                                                  resource:
                                                    type: string
                                              secretKeyRef:
                                                type: object
                                                properties:
                                                  key:
                                                    type: string
                                                  name:
                                                    type: string
                                                  optional:
                                                    type: boolean
                                        required:
                                          - name
                                    envFrom:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          configMapRef:
                                            type: object
                                            properties:
                                              name:
                                                type: string
                                              optional:
                                                type: boolean
                                          prefix:
                                            type: string
                                          secretRef:
                                            type: object
                                            properties:
                                              name:
                                                type: string
                                              optional:
                                                type: boolean
                                    image:
                                      type: string
                                    imagePullPolicy:
                                      type: string
                                    lifecycle:
                                      type: object
                                      properties:
                                        postStart:
                                          type: object
                                          properties:
                                            exec:
                                              type: object
                                              properties:
                                                command:
                                                  type: array
                                                  items:
                                                    type: string
                                            httpGet:
                                              type: object
                                              properties:
                                                host:
                                                  type: string
                                                httpHeaders:
                                                  type: array
                                                  items:
                                                    type: object
                                                    properties:
                                                      name:
                                                        type: string
                                                      value:
                                                        type: string
                                                path:
                                                  type: string
                                                port:
                                                  x-kubernetes-int-or-string: true
                                                scheme:
                                                  type: string
                                            sleep:
                                              type: object
                                              properties:
                                                seconds:
                                                  type: integer
                                                  format: int64
                                            tcpSocket:
                                              type: object
                                              properties:
                                                host:
                                                  type: string
                                                port:
                                                  x-kubernetes-int-or-string: true
                                        preStop:
                                          type: object
                                          properties:
                                            exec:
                                              type: object
                                              properties:
                                                command:
                                                  type: array
                                                  items:
                                                    type: string
                                            httpGet:
                                              type: object
                                              properties:
                                                host:
                                                  type: string
                                                httpHeaders:
                                                  type: array
                                                  items:
                                                    type: object
                                                    properties:
                                                      name:
                                                        type: string
                                                      value:
                                                        type: string
                                                path:
                                                  type: string
                                                port:
                                                  x-kubernetes-int-or-string: true
                                                scheme:
                                                  type: string
                                            sleep:
                                              type: object
                                              properties:
                                                seconds:
                                                  type: integer
                                                  format: int64
                                            tcpSocket:
                                              type: object
                                              properties:
                                                host:
                                                  type: string
                                                port:
                                                  x-kubernetes-int-or-string: true
                                        stopSignal:
                                          type: string
                                    livenessProbe:
                                      type: object
                                      properties:
                                        exec:
                                          type: object
                                          properties:
                                            command:
                                              type: array
                                              items:
                                                type: string
                                        failureThreshold:
                                          type: integer
                                          format: int32
                                        grpc:
                                          type: object
                                          properties:
                                            port:
                                              type: integer
                                              format: int32
                                            service:
                                              type: string
                                        httpGet:
                                          type: object
                                          properties:
                                            host:
                                              type: string
                                            httpHeaders:
                                              type: array
                                              items:
                                                type: object
                                                properties:
                                                  name:
                                                    type: string
                                                  value:
                                                    type: string
                                            path:
                                              type: string
                                            port:
                                              x-kubernetes-int-or-string: true
                                            scheme:
                                              type: string
                                        initialDelaySeconds:
                                          type: integer
                                          format: int32
                                        periodSeconds:
                                          type: integer
                                          format: int32
                                        successThreshold:
                                          type: integer
                                          format: int32
                                        tcpSocket:
                                          type: object
                                          properties:
                                            host:
                                              type: string
                                            port:
                                              x-kubernetes-int-or-string: true
                                        terminationGracePeriodSeconds:
                                          type: integer
                                          format: int64
                                        timeoutSeconds:
                                          type: integer
                                          format: int32
                                    name:
                                      type: string
                                    ports:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          containerPort:
                                            type: integer
                                            format: int32
                                          hostIP:
                                            type: string
                                          hostPort:
                                            type: integer
                                            format: int32
                                          name:
                                            type: string
                                          protocol:
                                            type: string
                                    readinessProbe:
                                      type: object
                                      properties:
                                        exec:
                                          type: object
                                          properties:
                                            command:
                                              type: array
                                              items:
                                                type: string
                                        failureThreshold:
                                          type: integer
                                          format: int32
                                        grpc:
                                          type: object
                                          properties:
                                            port:
                                              type: integer
                                              format: int32
                                            service:
                                              type: string
                                        httpGet:
                                          type: object
                                          properties:
                                            host:
                                              type: string
                                            httpHeaders:
                                              type: array
                                              items:
                                                type: object
                                                properties:
                                                  name:
                                                    type: string
                                                  value:
                                                    type: string
                                            path:
                                              type: string
                                            port:
                                              x-kubernetes-int-or-string: true
                                            scheme:
                                              type: string
                                        initialDelaySeconds:
                                          type: integer
                                          format: int32
                                        periodSeconds:
                                          type: integer
                                          format: int32
                                        successThreshold:
                                          type: integer
                                          format: int32
                                        tcpSocket:
                                          type: object
                                          properties:
                                            host:
                                              type: string
                                            port:
                                              x-kubernetes-int-or-string: true
                                        terminationGracePeriodSeconds:
                                          type: integer
                                          format: int64
                                        timeoutSeconds:
                                          type: integer
                                          format: int32
                                    resizePolicy:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          resourceName:
                                            type: string
                                          restartPolicy:
                                            type: string
                                    resources:
                                      type: object
                                      properties:
                                        claims:
                                          type: array
                                          items:
                                            type: object
                                            properties:
                                              name:
                                                type: string
                                              request:
                                                type: string
                                        limits:
                                          type: object
                                          additionalProperties:
                                            x-kubernetes-preserve-unknown-fields: true
                                        requests:
                                          type: object
                                          additionalProperties:
                                            x-kubernetes-preserve-unknown-fields: true
                                    restartPolicy:
                                      type: string
                                    restartPolicyRules:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          action:
                                            type: string
                                          exitCodes:
                                            type: object
                                            properties:
                                              operator:
                                                type: string
                                              values:
                                                type: array
                                                items:
                                                  type: integer
                                    securityContext:
                                      type: object
                                      properties:
                                        allowPrivilegeEscalation:
                                          type: boolean
                                        appArmorProfile:
                                          type: object
                                          properties:
                                            localhostProfile:
                                              type: string
                                            type:
                                              type: string
                                        capabilities:
                                          type: object
                                          properties:
                                            add:
                                              type: array
                                              items:
                                                type: string
                                            drop:
                                              type: array
                                              items:
                                                type: string
                                        privileged:
                                          type: boolean
                                        procMount:
                                          type: string
                                        readOnlyRootFilesystem:
                                          type: boolean
                                        runAsGroup:
                                          type: integer
                                          format: int64
                                        runAsNonRoot:
                                          type: boolean
                                        runAsUser:
                                          type: integer
                                          format: int64
                                        seLinuxOptions:
                                          type: object
                                          properties:
                                            level:
                                              type: string
                                            role:
                                              type: string
                                            type:
                                              type: string
                                            user:
                                              type: string
                                        seccompProfile:
                                          type: object
                                          properties:
                                            localhostProfile:
                                              type: string
                                            type:
                                              type: string
                                        windowsOptions:
                                          type: object
                                          properties:
                                            gmsaCredentialSpec:
                                              type: string
                                            gmsaCredentialSpecName:
                                              type: string
                                            hostProcess:
                                              type: boolean
                                            runAsUserName:
                                              type: string
                                    startupProbe:
                                      type: object
                                      properties:
                                        exec:
                                          type: object
                                          properties:
                                            command:
                                              type: array
                                              items:
                                                type: string
                                        failureThreshold:
                                          type: integer
                                          format: int32
                                        grpc:
                                          type: object
                                          properties:
                                            port:
                                              type: integer
                                              format: int32
                                            service:
                                              type: string
                                        httpGet:
                                          type: object
                                          properties:
                                            host:
                                              type: string
                                            httpHeaders:
                                              type: array
                                              items:
                                                type: object
                                                properties:
                                                  name:
                                                    type: string
                                                  value:
                                                    type: string
                                            path:
                                              type: string
                                            port:
                                              x-kubernetes-int-or-string: true
                                            scheme:
                                              type: string
                                        initialDelaySeconds:
                                          type: integer
                                          format: int32
                                        periodSeconds:
                                          type: integer
                                          format: int32
                                        successThreshold:
                                          type: integer
                                          format: int32
                                        tcpSocket:
                                          type: object
                                          properties:
                                            host:
                                              type: string
                                            port:
                                              x-kubernetes-int-or-string: true
                                        terminationGracePeriodSeconds:
                                          type: integer
                                          format: int64
                                        timeoutSeconds:
                                          type: integer
                                          format: int32
                                    stdin:
                                      type: boolean
                                    stdinOnce:
                                      type: boolean
                                    terminationMessagePath:
                                      type: string
                                    terminationMessagePolicy:
                                      type: string
                                    tty:
                                      type: boolean
                                    volumeDevices:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          devicePath:
                                            type: string
                                          name:
                                            type: string
                                    volumeMounts:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          mountPath:
                                            type: string
                                          mountPropagation:
                                            type: string
                                          name:
                                            type: string
                                          readOnly:
                                            type: boolean
                                          recursiveReadOnly:
                                            type: string
                                          subPath:
                                            type: string
                                          subPathExpr:
                                            type: string
                                    workingDir:
                                      type: string
                                  required:
                                    - name
                              dnsConfig:
                                type: object
                                properties:
                                  nameservers:
                                    type: array
                                    items:
                                      type: string
                                  options:
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        name:
                                          type: string
                                        value:
                                          type: string
                                  searches:
                                    type: array
                                    items:
                                      type: string
                              dnsPolicy:
                                type: string
                              enableServiceLinks:
                                type: boolean
                              hostAliases:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    hostnames:
                                      type: array
                                      items:
                                        type: string
                                    ip:
                                      type: string
                              hostIPC:
                                type: boolean
                              hostNetwork:
                                type: boolean
                              hostPID:
                                type: boolean
                              hostUsers:
                                type: boolean
                              hostname:
                                type: string
                              hostnameOverride:
                                type: string
                              imagePullSecrets:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    name:
                                      type: string
                              initContainers:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    args:
                                      type: array
                                      items:
                                        type: string
                                    command:
                                      type: array
                                      items:
                                        type: string
                                    env:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                          value:
                                            type: string
                                          valueFrom:
                                            type: object
                                            properties:
                                              configMapKeyRef:
                                                type: object
                                                properties:
                                                  key:
                                                    type: string
                                                  name:
                                                    type: string
                                                  optional:
                                                    type: boolean
                                              fieldRef:
                                                type: object
                                                properties:
                                                  apiVersion:
                                                    type: string
                                                  fieldPath:
                                                    type: string
                                              fileKeyRef:
                                                type: object
                                                properties:
                                                  key:
                                                    type: string
                                                  optional:
                                                    type: boolean
                                                  path:
                                                    type: string
                                                  volumeName:
                                                    type: string
                                              resourceFieldRef:
                                                type: object
                                                properties:
                                                  containerName:
                                                    type: string
                                                  divisor:
                                                    x-kubernetes-preserve-unknown-fields: true
                                                  resource:
                                                    type: string
                                              secretKeyRef:
                                                type: object
                                                properties:
                                                  key:
                                                    type: string
                                                  name:
                                                    type: string
                                                  optional:
                                                    type: boolean
                                        required:
                                          - name
                                    envFrom:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          configMapRef:
                                            type: object
                                            properties:
                                              name:
                                                type: string
                                              optional:
                                                type: boolean
                                          prefix:
                                            type: string
                                          secretRef:
                                            type: object
                                            properties:
                                              name:
                                                type: string
                                              optional:
                                                type: boolean
                                    image:
                                      type: string
                                    imagePullPolicy:
                                      type: string
                                    lifecycle:
                                      type: object
                                      properties:
                                        postStart:
                                          type: object
                                          properties:
                                            exec:
                                              type: object
                                              properties:
                                                command:
                                                  type: array
                                                  items:
                                                    type: string
                                            httpGet:
                                              type: object
                                              properties:
                                                host:
                                                  type: string
                                                httpHeaders:
                                                  type: array
                                                  items:
                                                    type: object
                                                    properties:
                                                      name:
                                                        type: string
                                                      value:
                                                        type: string
                                                path:
                                                  type: string
                                                port:
                                                  x-kubernetes-int-or-string: true
                                                scheme:
                                                  type: string
                                            sleep:
                                              type: object
                                              properties:
                                                seconds:
                                                  type: integer
                                                  format: int64
                                            tcpSocket:
                                              type: object
                                              properties:
                                                host:
                                                  type: string
                                                port:
                                                  x-kubernetes-int-or-string: true
                                        preStop:
                                          type: object
                                          properties:
                                            exec:
                                              type: object
                                              properties:
                                                command:
                                                  type: array
                                                  items:
                                                    type: string
                                            httpGet:
                                              type: object
                                              properties:
                                                host:
                                                  type: string
                                                httpHeaders:
                                                  type: array
                                                  items:
                                                    type: object
                                                    properties:
                                                      name:
                                                        type: string
                                                      value:
                                                        type: string
                                                path:
                                                  type: string
                                                port:
                                                  x-kubernetes-int-or-string: true
                                                scheme:
                                                  type: string
                                            sleep:
                                              type: object
                                              properties:
                                                seconds:
                                                  type: integer
                                                  format: int64
                                            tcpSocket:
                                              type: object
                                              properties:
                                                host:
                                                  type: string
                                                port:
                                                  x-kubernetes-int-or-string: true
                                        stopSignal:
                                          type: string
                                    livenessProbe:
                                      type: object
                                      properties:
                                        exec:
                                          type: object
                                          properties:
                                            command:
                                              type: array
                                              items:
                                                type: string
                                        failureThreshold:
                                          type: integer
                                          format: int32
                                        grpc:
                                          type: object
                                          properties:
                                            port:
                                              type: integer
                                              format: int32
                                            service:
                                              type: string
                                        httpGet:
                                          type: object
                                          properties:
                                            host:
                                              type: string
                                            httpHeaders:
                                              type: array
                                              items:
                                                type: object
                                                properties:
                                                  name:
                                                    type: string
                                                  value:
                                                    type: string
                                            path:
                                              type: string
                                            port:
                                              x-kubernetes-int-or-string: true
                                            scheme:
                                              type: string
                                        initialDelaySeconds:
                                          type: integer
                                          format: int32
                                        periodSeconds:
                                          type: integer
                                          format: int32
                                        successThreshold:
                                          type: integer
                                          format: int32
                                        tcpSocket:
                                          type: object
                                          properties:
                                            host:
                                              type: string
                                            port:
                                              x-kubernetes-int-or-string: true
                                        terminationGracePeriodSeconds:
                                          type: integer
                                          format: int64
                                        timeoutSeconds:
                                          type: integer
                                          format: int32
                                    name:
                                      type: string
                                    ports:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          containerPort:
                                            type: integer
                                            format: int32
                                          hostIP:
                                            type: string
                                          hostPort:
                                            type: integer
                                            format: int32
                                          name:
                                            type: string
                                          protocol:
                                            type: string
                                    readinessProbe:
                                      type: object
                                      properties:
                                        exec:
                                          type: object
                                          properties:
                                            command:
                                              type: array
                                              items:
                                                type: string
                                        failureThreshold:
                                          type: integer
                                          format: int32
                                        grpc:
                                          type: object
                                          properties:
                                            port:
                                              type: integer
                                              format: int32
                                            service:
                                              type: string
                                        httpGet:
                                          type: object
                                          properties:
                                            host:
                                              type: string
                                            httpHeaders:
                                              type: array
                                              items:
                                                type: object
                                                properties:
                                                  name:
                                                    type: string
                                                  value:
                                                    type: string
                                            path:
                                              type: string
                                            port:
                                              x-kubernetes-int-or-string: true
                                            scheme:
                                              type: string
                                        initialDelaySeconds:
                                          type: integer
                                          format: int32
                                        periodSeconds:
                                          type: integer
                                          format: int32
                                        successThreshold:
                                          type: integer
                                          format: int32
                                        tcpSocket:
                                          type: object
                                          properties:
                                            host:
                                              type: string
                                            port:
                                              x-kubernetes-int-or-string: true
                                        terminationGracePeriodSeconds:
                                          type: integer
                                          format: int64
                                        timeoutSeconds:
                                          type: integer
                                          format: int32
                                    resizePolicy:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          resourceName:
                                            type: string
                                          restartPolicy:
                                            type: string
                                    resources:
                                      type: object
                                      properties:
                                        claims:
                                          type: array
                                          items:
                                            type: object
                                            properties:
                                              name:
                                                type: string
                                              request:
                                                type: string
                                        limits:
                                          type: object
                                          additionalProperties:
                                            x-kubernetes-preserve-unknown-fields: true
                                        requests:
                                          type: object
                                          additionalProperties:
                                            x-kubernetes-preserve-unknown-fields: true
                                    restartPolicy:
                                      type: string
                                    restartPolicyRules:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          action:
                                            type: string
                                          exitCodes:
                                            type: object
                                            properties:
                                              operator:
                                                type: string
                                              values:
                                                type: array
                                                items:
                                                  type: integer
                                    securityContext:
                                      type: object
                                      properties:
                                        allowPrivilegeEscalation:
                                          type: boolean
                                        appArmorProfile:
                                          type: object
                                          properties:
                                            localhostProfile:
                                              type: string
                                            type:
                                              type: string
                                        capabilities:
                                          type: object
                                          properties:
                                            add:
                                              type: array
                                              items:
                                                type: string
                                            drop:
                                              type: array
                                              items:
                                                type: string
                                        privileged:
                                          type: boolean
                                        procMount:
                                          type: string
                                        readOnlyRootFilesystem:
                                          type: boolean
                                        runAsGroup:
                                          type: integer
                                          format: int64
                                        runAsNonRoot:
                                          type: boolean
                                        runAsUser:
                                          type: integer
                                          format: int64
                                        seLinuxOptions:
                                          type: object
                                          properties:
                                            level:
                                              type: string
                                            role:
                                              type: string
                                            type:
                                              type: string
                                            user:
                                              type: string
                                        seccompProfile:
                                          type: object
                                          properties:
                                            localhostProfile:
                                              type: string
                                            type:
                                              type: string
                                        windowsOptions:
                                          type: object
                                          properties:
                                            gmsaCredentialSpec:
                                              type: string
                                            gmsaCredentialSpecName:
                                              type: string
                                            hostProcess:
                                              type: boolean
                                            runAsUserName:
                                              type: string
                                    startupProbe:
                                      type: object
                                      properties:
                                        exec:
                                          type: object
                                          properties:
                                            command:
                                              type: array
                                              items:
                                                type: string
                                        failureThreshold:
                                          type: integer
                                          format: int32
                                        grpc:
                                          type: object
                                          properties:
                                            port:
                                              type: integer
                                              format: int32
                                            service:
                                              type: string
                                        httpGet:
                                          type: object
                                          properties:
                                            host:
                                              type: string
                                            httpHeaders:
                                              type: array
                                              items:
                                                type: object
                                                properties:
                                                  name:
                                                    type: string
                                                  value:
                                                    type: string
                                            path:
                                              type: string
                                            port:
                                              x-kubernetes-int-or-string: true
                                            scheme:
                                              type: string
                                        initialDelaySeconds:
                                          type: integer
                                          format: int32
                                        periodSeconds:
                                          type: integer
                                          format: int32
                                        successThreshold:
                                          type: integer
                                          format: int32
                                        tcpSocket:
                                          type: object
                                          properties:
                                            host:
                                              type: string
                                            port:
                                              x-kubernetes-int-or-string: true
                                        terminationGracePeriodSeconds:
                                          type: integer
                                          format: int64
                                        timeoutSeconds:
                                          type: integer
                                          format: int32
                                    stdin:
                                      type: boolean
                                    stdinOnce:
                                      type: boolean
                                    terminationMessagePath:
                                      type: string
                                    terminationMessagePolicy:
                                      type: string
                                    tty:
                                      type: boolean
                                    volumeDevices:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          devicePath:
                                            type: string
                                          name:
                                            type: string
                                    volumeMounts:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          mountPath:
                                            type: string
                                          mountPropagation:
                                            type: string
                                          name:
                                            type: string
                                          readOnly:
                                            type: boolean
                                          recursiveReadOnly:
                                            type: string
                                          subPath:
                                            type: string
                                          subPathExpr:
                                            type: string
                                    workingDir:
                                      type: string
                                  required:
                                    - name
                              nodeName:
                                type: string
                              nodeSelector:
                                type: object
                                additionalProperties:
                                  type: string
                              os:
                                type: object
                                properties:
                                  name:
                                    type: string
                              overhead:
                                type: object
                                additionalProperties:
                                  x-kubernetes-preserve-unknown-fields: true
                              preemptionPolicy:
                                type: string
                              priority:
                                type: integer
                                format: int32
                              priorityClassName:
                                type: string
                              readinessGates:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    conditionType:
                                      type: string
                              resourceClaims:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    name:
                                      type: string
                                    resourceClaimName:
                                      type: string
                                    resourceClaimTemplateName:
                                      type: string
                              resources:
                                type: object
                                properties:
                                  claims:
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        name:
                                          type: string
                                        request:
                                          type: string
                                  limits:
                                    type: object
                                    additionalProperties:
                                      x-kubernetes-preserve-unknown-fields: true
                                  requests:
                                    type: object
                                    additionalProperties:
                                      x-kubernetes-preserve-unknown-fields: true
                              restartPolicy:
                                type: string
                              runtimeClassName:
                                type: string
                              schedulerName:
                                type: string
                              schedulingGates:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    name:
                                      type: string
                              schedulingGroup:
                                type: object
                                properties:
                                  podGroupName:
                                    type: string
                              securityContext:
                                type: object
                                properties:
                                  appArmorProfile:
                                    type: object
                                    properties:
                                      localhostProfile:
                                        type: string
                                      type:
                                        type: string
                                  fsGroup:
                                    type: integer
                                    format: int64
                                  fsGroupChangePolicy:
                                    type: string
                                  runAsGroup:
                                    type: integer
                                    format: int64
                                  runAsNonRoot:
                                    type: boolean
                                  runAsUser:
                                    type: integer
                                    format: int64
                                  seLinuxChangePolicy:
                                    type: string
                                  seLinuxOptions:
                                    type: object
                                    properties:
                                      level:
                                        type: string
                                      role:
                                        type: string
                                      type:
                                        type: string
                                      user:
                                        type: string
                                  seccompProfile:
                                    type: object
                                    properties:
                                      localhostProfile:
                                        type: string
                                      type:
                                        type: string
                                  supplementalGroups:
                                    type: array
                                    items:
                                      type: integer
                                  supplementalGroupsPolicy:
                                    type: string
                                  sysctls:
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        name:
                                          type: string
                                        value:
                                          type: string
                                  windowsOptions:
                                    type: object
                                    properties:
                                      gmsaCredentialSpec:
                                        type: string
                                      gmsaCredentialSpecName:
                                        type: string
                                      hostProcess:
                                        type: boolean
                                      runAsUserName:
                                        type: string
                              serviceAccount:
                                type: string
                              serviceAccountName:
                                type: string
                              setHostnameAsFQDN:
                                type: boolean
                              shareProcessNamespace:
                                type: boolean
                              subdomain:
                                type: string
                              terminationGracePeriodSeconds:
                                type: integer
                                format: int64
                              tolerations:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    effect:
                                      type: string
                                    key:
                                      type: string
                                    operator:
                                      type: string
                                    tolerationSeconds:
                                      type: integer
                                      format: int64
                                    value:
                                      type: string
                              topologySpreadConstraints:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    labelSelector:
                                      type: object
                                      properties:
                                        matchExpressions:
                                          type: array
                                          items:
                                            type: object
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                type: array
                                                items:
                                                  type: string
                                        matchLabels:
                                          type: object
                                          additionalProperties:
                                            type: string
                                    matchLabelKeys:
                                      type: array
                                      items:
                                        type: string
                                    maxSkew:
                                      type: integer
                                      format: int32
                                    minDomains:
                                      type: integer
                                      format: int32
                                    nodeAffinityPolicy:
                                      type: string
                                    nodeTaintsPolicy:
                                      type: string
                                    topologyKey:
                                      type: string
                                    whenUnsatisfiable:
                                      type: string
                              volumes:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    awsElasticBlockStore:
                                      type: object
                                      properties:
                                        fsType:
                                          type: string
                                        partition:
                                          type: integer
                                          format: int32
                                        readOnly:
                                          type: boolean
                                        volumeID:
                                          type: string
                                    azureDisk:
                                      type: object
                                      properties:
                                        cachingMode:
                                          type: string
                                        diskName:
                                          type: string
                                        diskURI:
                                          type: string
                                        fsType:
                                          type: string
                                        kind:
                                          type: string
                                        readOnly:
                                          type: boolean
                                    azureFile:
                                      type: object
                                      properties:
                                        readOnly:
                                          type: boolean
                                        secretName:
                                          type: string
                                        shareName:
                                          type: string
                                    cephfs:
                                      type: object
                                      properties:
                                        monitors:
                                          type: array
                                          items:
                                            type: string
                                        path:
                                          type: string
                                        readOnly:
                                          type: boolean
                                        secretFile:
                                          type: string
                                        secretRef:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                        user:
                                          type: string
                                    cinder:
                                      type: object
                                      properties:
                                        fsType:
                                          type: string
                                        readOnly:
                                          type: boolean
                                        secretRef:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                        volumeID:
                                          type: string
                                    configMap:
                                      type: object
                                      properties:
                                        defaultMode:
                                          type: integer
                                          format: int32
                                        items:
                                          type: array
                                          items:
                                            type: object
                                            properties:
                                              key:
                                                type: string
                                              mode:
                                                type: integer
                                                format: int32
                                              path:
                                                type: string
                                        name:
                                          type: string
                                        optional:
                                          type: boolean
                                    csi:
                                      type: object
                                      properties:
                                        driver:
                                          type: string
                                        fsType:
                                          type: string
                                        nodePublishSecretRef:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                        readOnly:
                                          type: boolean
                                        volumeAttributes:
                                          type: object
                                          additionalProperties:
                                            type: string
                                    downwardAPI:
                                      type: object
                                      properties:
                                        defaultMode:
                                          type: integer
                                          format: int32
                                        items:
                                          type: array
                                          items:
                                            type: object
                                            properties:
                                              fieldRef:
                                                type: object
                                                properties:
                                                  apiVersion:
                                                    type: string
                                                  fieldPath:
                                                    type: string
                                              mode:
                                                type: integer
                                                format: int32
                                              path:
                                                type: string
                                              resourceFieldRef:
                                                type: object
                                                properties:
                                                  containerName:
                                                    type: string
                                                  divisor:
                                                    x-kubernetes-preserve-unknown-fields: true
                                                  resource:
                                                    type: string
                                    emptyDir:
                                      type: object
                                      properties:
                                        medium:
                                          type: string
                                        sizeLimit:
                                          x-kubernetes-preserve-unknown-fields: true
                                    ephemeral:
                                      type: object
                                      properties:
                                        volumeClaimTemplate:
                                          type: object
                                          properties:
                                            metadata:
                                              type: object
                                              properties:
                                                labels:
                                                  type: object
                                                  additionalProperties:
                                                    type: string
                                                annotations:
                                                  type: object
                                                  additionalProperties:
                                                    type: string
                                                name:
                                                  type: string
                                                creationTimestamp:
                                                  type: string
                                            spec:
                                              type: object
                                              properties:
                                                accessModes:
                                                  type: array
                                                  items:
                                                    type: string
                                                dataSource:
                                                  type: object
                                                  properties:
                                                    apiGroup:
                                                      type: string
                                                    kind:
                                                      type: string
                                                    name:
                                                      type: string
                                                dataSourceRef:
                                                  type: object
                                                  properties:
                                                    apiGroup:
                                                      type: string
                                                    kind:
                                                      type: string
                                                    name:
                                                      type: string
                                                    namespace:
                                                      type: string
                                                resources:
                                                  type: object
                                                  properties:
                                                    limits:
                                                      type: object
                                                      additionalProperties:
                                                        x-kubernetes-preserve-unknown-fields: true
                                                    requests:
                                                      type: object
                                                      additionalProperties:
                                                        x-kubernetes-preserve-unknown-fields: true
                                                selector:
                                                  type: object
                                                  properties:
                                                    matchExpressions:
                                                      type: array
                                                      items:
                                                        type: object
                                                        properties:
                                                          key:
                                                            type: string
                                                          operator:
                                                            type: string
                                                          values:
                                                            type: array
                                                            items:
                                                              type: string
                                                    matchLabels:
                                                      type: object
                                                      additionalProperties:
                                                        type: string
                                                storageClassName:
                                                  type: string
                                                volumeAttributesClassName:
                                                  type: string
                                                volumeMode:
                                                  type: string
                                                volumeName:
                                                  type: string
                                    fc:
                                      type: object
                                      properties:
                                        fsType:
                                          type: string
                                        lun:
                                          type: integer
                                          format: int32
                                        readOnly:
                                          type: boolean
                                        targetWWNs:
                                          type: array
                                          items:
                                            type: string
                                        wwids:
                                          type: array
                                          items:
                                            type: string
                                    flexVolume:
                                      type: object
                                      properties:
                                        driver:
                                          type: string
                                        fsType:
                                          type: string
                                        options:
                                          type: object
                                          additionalProperties:
                                            type: string
                                        readOnly:
                                          type: boolean
                                        secretRef:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                    flocker:
                                      type: object
                                      properties:
                                        datasetName:
                                          type: string
                                        datasetUUID:
                                          type: string
                                    gcePersistentDisk:
                                      type: object
                                      properties:
                                        fsType:
                                          type: string
                                        partition:
                                          type: integer
                                          format: int32
                                        pdName:
                                          type: string
                                        readOnly:
                                          type: boolean
                                    gitRepo:
                                      type: object
                                      properties:
                                        directory:
                                          type: string
                                        repository:
                                          type: string
                                        revision:
                                          type: string
                                    glusterfs:
                                      type: object
                                      properties:
                                        endpoints:
                                          type: string
                                        path:
                                          type: string
                                        readOnly:
                                          type: boolean
                                    hostPath:
                                      type: object
                                      properties:
                                        path:
                                          type: string
                                        type:
                                          type: string
                                    image:
                                      type: object
                                      properties:
                                        pullPolicy:
                                          type: string
                                        reference:
                                          type: string
                                    iscsi:
                                      type: object
                                      properties:
                                        chapAuthDiscovery:
                                          type: boolean
                                        chapAuthSession:
                                          type: boolean
                                        fsType:
                                          type: string
                                        initiatorName:
                                          type: string
                                        iqn:
                                          type: string
                                        iscsiInterface:
                                          type: string
                                        lun:
                                          type: integer
                                          format: int32
                                        portals:
                                          type: array
                                          items:
                                            type: string
                                        readOnly:
                                          type: boolean
                                        secretRef:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                        targetPortal:
                                          type: string
                                    name:
                                      type: string
                                    nfs:
                                      type: object
                                      properties:
                                        path:
                                          type: string
                                        readOnly:
                                          type: boolean
                                        server:
                                          type: string
                                    persistentVolumeClaim:
                                      type: object
                                      properties:
                                        claimName:
                                          type: string
                                        readOnly:
                                          type: boolean
                                    photonPersistentDisk:
                                      type: object
                                      properties:
                                        fsType:
                                          type: string
                                        pdID:
                                          type: string
                                    portworxVolume:
                                      type: object
                                      properties:
                                        fsType:
                                          type: string
                                        readOnly:
                                          type: boolean
                                        volumeID:
                                          type: string
                                    projected:
                                      type: object
                                      properties:
                                        defaultMode:
                                          type: integer
                                          format: int32
                                        sources:
                                          type: array
                                          items:
                                            type: object
                                            properties:
                                              clusterTrustBundle:
                                                type: object
                                                properties:
                                                  labelSelector:
                                                    type: object
                                                    properties:
                                                      matchExpressions:
                                                        type: array
                                                        items:
                                                          type: object
                                                          properties:
                                                            key:
                                                              type: string
                                                            operator:
                                                              type: string
                                                            values:
                                                              type: array
                                                              items:
                                                                type: string
                                                      matchLabels:
                                                        type: object
                                                        additionalProperties:
                                                          type: string
                                                  name:
                                                    type: string
                                                  optional:
                                                    type: boolean
                                                  path:
                                                    type: string
                                                  signerName:
                                                    type: string
                                              configMap:
                                                type: object
                                                properties:
                                                  items:
                                                    type: array
                                                    items:
                                                      type: object
                                                      properties:
                                                        key:
                                                          type: string
                                                        mode:
                                                          type: integer
                                                          format: int32
                                                        path:
                                                          type: string
                                                  name:
                                                    type: string
                                                  optional:
                                                    type: boolean
                                              downwardAPI:
                                                type: object
                                                properties:
                                                  items:
                                                    type: array
                                                    items:
                                                      type: object
                                                      properties:
                                                        fieldRef:
                                                          type: object
                                                          properties:
                                                            apiVersion:
                                                              type: string
                                                            fieldPath:
                                                              type: string
                                                        mode:
                                                          type: integer
                                                          format: int32
                                                        path:
                                                          type: string
                                                        resourceFieldRef:
                                                          type: object
                                                          properties:
                                                            containerName:
                                                              type: string
                                                            divisor:
                                                              x-kubernetes-preserve-unknown-fields: true
                                                            resource:
                                                              type: string
                                              podCertificate:
                                                type: object
                                                properties:
                                                  certificateChainPath:
                                                    type: string
                                                  credentialBundlePath:
                                                    type: string
                                                  keyPath:
                                                    type: string
                                                  keyType:
                                                    type: string
                                                  maxExpirationSeconds:
                                                    type: integer
                                                    format: int32
                                                  signerName:
                                                    type: string
                                                  userAnnotations:
                                                    type: object
                                                    additionalProperties:
                                                      type: string
                                              secret:
                                                type: object
                                                properties:
                                                  items:
                                                    type: array
                                                    items:
                                                      type: object
                                                      properties:
                                                        key:
                                                          type: string
                                                        mode:
                                                          type: integer
                                                          format: int32
                                                        path:
                                                          type: string
                                                  name:
                                                    type: string
                                                  optional:
                                                    type: boolean
                                              serviceAccountToken:
                                                type: object
                                                properties:
                                                  audience:
                                                    type: string
                                                  expirationSeconds:
                                                    type: integer
                                                    format: int64
                                                  path:
                                                    type: string
                                    quobyte:
                                      type: object
                                      properties:
                                        group:
                                          type: string
                                        readOnly:
                                          type: boolean
                                        registry:
                                          type: string
                                        tenant:
                                          type: string
                                        user:
                                          type: string
                                        volume:
                                          type: string
                                    rbd:
                                      type: object
                                      properties:
                                        fsType:
                                          type: string
                                        image:
                                          type: string
                                        keyring:
                                          type: string
                                        monitors:
                                          type: array
                                          items:
                                            type: string
                                        pool:
                                          type: string
                                        readOnly:
                                          type: boolean
                                        secretRef:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                        user:
                                          type: string
                                    scaleIO:
                                      type: object
                                      properties:
                                        fsType:
                                          type: string
                                        gateway:
                                          type: string
                                        protectionDomain:
                                          type: string
                                        readOnly:
                                          type: boolean
                                        secretRef:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                        sslEnabled:
                                          type: boolean
                                        storageMode:
                                          type: string
                                        storagePool:
                                          type: string
                                        system:
                                          type: string
                                        volumeName:
                                          type: string
                                    secret:
                                      type: object
                                      properties:
                                        defaultMode:
                                          type: integer
                                          format: int32
                                        items:
                                          type: array
                                          items:
                                            type: object
                                            properties:
                                              key:
                                                type: string
                                              mode:
                                                type: integer
                                                format: int32
                                              path:
                                                type: string
                                        optional:
                                          type: boolean
                                        secretName:
                                          type: string
                                    storageos:
                                      type: object
                                      properties:
                                        fsType:
                                          type: string
                                        readOnly:
                                          type: boolean
                                        secretRef:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                        volumeName:
                                          type: string
                                        volumeNamespace:
                                          type: string
                                    vsphereVolume:
                                      type: object
                                      properties:
                                        fsType:
                                          type: string
                                        storagePolicyID:
                                          type: string
                                        storagePolicyName:
                                          type: string
                                        volumePath:
                                          type: string
                                  required:
                                    - name
                template:
                  description: The pod template for all event types. The consumer is the first container, or the one that the annotation `kubectl.kubernetes.io/default-container` names.
                  type: object
                  properties:
                    metadata:
                      type: object
                      properties:
                        labels:
                          type: object
                          additionalProperties:
                            type: string
                        annotations:
                          type: object
                          additionalProperties:
                            type: string
                        name:
                          type: string
                        creationTimestamp:
                          type: string
                    spec:
                      type: object
                      properties:
                        activeDeadlineSeconds:
                          type: integer
                          format: int64
                        affinity:
                          type: object
                          properties:
                            nodeAffinity:
                              type: object
                              properties:
                                preferredDuringSchedulingIgnoredDuringExecution:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      preference:
                                        type: object
                                        properties:
                                          matchExpressions:
                                            type: array
                                            items:
                                              type: object
                                              properties:
                                                key:
                                                  type: string
                                                operator:
                                                  type: string
                                                values:
                                                  type: array
                                                  items:
                                                    type: string
                                          matchFields:
                                            type: array
                                            items:
                                              type: object
                                              properties:
                                                key:
                                                  type: string
                                                operator:
                                                  type: string
                                                values:
                                                  type: array
                                                  items:
                                                    type: string
                                      weight:
                                        type: integer
                                        format: int32
                                requiredDuringSchedulingIgnoredDuringExecution:
                                  type: object
                                  properties:
                                    nodeSelectorTerms:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          matchExpressions:
                                            type: array
                                            items:
                                              type: object
                                              properties:
                                                key:
                                                  type: string
                                                operator:
                                                  type: string
                                                values:
                                                  type: array
                                                  items:
                                                    type: string
                                          matchFields:
                                            type: array
                                            items:
                                              type: object
                                              properties:
                                                key:
                                                  type: string
                                                operator:
                                                  type: string
                                                values:
                                                  type: array
                                                  items:
                                                    type: string
                            podAffinity:
                              type: object
                              properties:
                                preferredDuringSchedulingIgnoredDuringExecution:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      podAffinityTerm:
                                        type: object
                                        properties:
                                          labelSelector:
                                            type: object
                                            properties:
                                              matchExpressions:
                                                type: array
                                                items:
                                                  type: object
                                                  properties:
                                                    key:
                                                      type: string
                                                    operator:
                                                      type: string
                                                    values:
                                                      type: array
                                                      items:
                                                        type: string
                                              matchLabels:
                                                type: object
                                                additionalProperties:
                                                  type: string
                                          matchLabelKeys:
                                            type: array
                                            items:
                                              type: string
                                          mismatchLabelKeys:
                                            type: array
                                            items:
                                              type: string
                                          namespaceSelector:
                                            type: object
                                            properties:
                                              matchExpressions:
                                                type: array
                                                items:
                                                  type: object
                                                  properties:
                                                    key:
                                                      type: string
                                                    operator:
                                                      type: string
                                                    values:
                                                      type: array
                                                      items:
                                                        type: string
                                              matchLabels:
                                                type: object
                                                additionalProperties:
                                                  type: string
                                          namespaces:
                                            type: array
                                            items:
                                              type: string
                                          topologyKey:
                                            type: string
                                      weight:
                                        type: integer
                                        format: int32
                                requiredDuringSchedulingIgnoredDuringExecution:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      labelSelector:
                                        type: object
                                        properties:
                                          matchExpressions:
                                            type: array
                                            items:
                                              type: object
                                              properties:
                                                key:
                                                  type: string
                                                operator:
                                                  type: string
                                                values:
                                                  type: array
                                                  items:
                                                    type: string
                                          matchLabels:
                                            type: object
                                            additionalProperties:
                                              type: string
                                      matchLabelKeys:
                                        type: array
                                        items:
                                          type: string
                                      mismatchLabelKeys:
                                        type: array
                                        items:
                                          type: string
                                      namespaceSelector:
                                        type: object
                                        properties:
                                          matchExpressions:
                                            type: array
                                            items:
                                              type: object
                                              properties:
                                                key:
                                                  type: string
                                                operator:
                                                  type: string
                                                values:
                                                  type: array
                                                  items:
                                                    type: string
                                          matchLabels:
                                            type: object
                                            additionalProperties:
                                              type: string
                                      namespaces:
                                        type: array
                                        items:
                                          type: string
                                      topologyKey:
                                        type: string
                            podAntiAffinity:
                              type: object
                              properties:
                                preferredDuringSchedulingIgnoredDuringExecution:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      podAffinityTerm:
                                        type: object
                                        properties:
                                          labelSelector:
                                            type: object
                                            properties:
                                              matchExpressions:
                                                type: array
                                                items:
                                                  type: object
                                                  properties:
                                                    key:
                                                      type: string
                                                    operator:
                                                      type: string
                                                    values:
                                                      type: array
                                                      items:
                                                        type: string
                                              matchLabels:
                                                type: object
                                                additionalProperties:
                                                  type: string
                                          matchLabelKeys:
                                            type: array
                                            items:
                                              type: string
                                          mismatchLabelKeys:
                                            type: array
                                            items:
                                              type: string
                                          namespaceSelector:
                                            type: object
                                            properties:
                                              matchExpressions:
                                                type: array
                                                items:
                                                  type: object
                                                  properties:
                                                    key:
                                                      type: string
                                                    operator:
                                                      type: string
                                                    values:
                                                      type: array
                                                      items:
                                                        type: string
                                              matchLabels:
                                                type: object
                                                additionalProperties:
                                                  type: string
                                          namespaces:
                                            type: array
                                            items:
                                              type: string
                                          topologyKey:
                                            type: string
                                      weight:
                                        type: integer
                                        format: int32
                                requiredDuringSchedulingIgnoredDuringExecution:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      labelSelector:
                                        type: object
                                        properties:
                                          matchExpressions:
                                            type: array
                                            items:
                                              type: object
                                              properties:
                                                key:
                                                  type: string
                                                operator:
                                                  type: string
                                                values:
                                                  type: array
                                                  items:
                                                    type: string
                                          matchLabels:
                                            type: object
                                            additionalProperties:
                                              type: string
                                      matchLabelKeys:
                                        type: array
                                        items:
                                          type: string
                                      mismatchLabelKeys:
                                        type: array
                                        items:
                                          type: string
                                      namespaceSelector:
                                        type: object
                                        properties:
                                          matchExpressions:
                                            type: array
                                            items:
                                              type: object
                                              properties:
                                                key:
                                                  type: string
                                                operator:
                                                  type: string
                                                values:
                                                  type: array
                                                  items:
                                                    type: string
                                          matchLabels:
                                            type: object
                                            additionalProperties:
                                              type: string
                                      namespaces:
                                        type: array
                                        items:
                                          type: string
                                      topologyKey:
                                        type: string
                        automountServiceAccountToken:
                          type: boolean
                        containers:
                          type: array
                          items:
                            type: object
                            properties:
                              args:
                                type: array
                                items:
                                  type: string
                              command:
                                type: array
                                items:
                                  type: string
                              env:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    name:
                                      type: string
                                    value:
                                      type: string
                                    valueFrom:
                                      type: object
                                      properties:
                                        configMapKeyRef:
                                          type: object
                                          properties:
                                            key:
                                              type: string
                                            name:
                                              type: string
                                            optional:
                                              type: boolean
                                        fieldRef:
                                          type: object
                                          properties:
                                            apiVersion:
                                              type: string
                                            fieldPath:
                                              type: string
                                        fileKeyRef:
                                          type: object
                                          properties:
                                            key:
                                              type: string
                                            optional:
                                              type: boolean
                                            path:
                                              type: string
                                            volumeName:
                                              type: string
                                        resourceFieldRef:
                                          type: object
                                          properties:
                                            containerName:
                                              type: string
                                            divisor:
                                              x-kubernetes-preserve-unknown-fields: true
                                            resource:
                                              type: string
                                        secretKeyRef:
                                          type: object
                                          properties:
                                            key:
                                              type: string
                                            name:
                                              type: string
                                            optional:
                                              type: boolean
                                  required:
                                    - name
                              envFrom:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    configMapRef:
                                      type: object
                                      properties:
                                        name:
                                          type: string
                                        optional:
                                          type: boolean
                                    prefix:
                                      type: string
                                    secretRef:
                                      type: object
                                      properties:
                                        name:
                                          type: string
                                        optional:
                                          type: boolean
                              image:
                                type: string
                              imagePullPolicy:
                                type: string
                              lifecycle:
                                type: object
                                properties:
                                  postStart:
                                    type: object
                                    properties:
                                      exec:
                                        type: object
                                        properties:
                                          command:
                                            type: array
                                            items:
                                              type: string
                                      httpGet:
                                        type: object
                                        properties:
                                          host:
                                            type: string
                                          httpHeaders:
                                            type: array
                                            items:
                                              type: object
                                              properties:
                                                name:
                                                  type: string
                                                value:
                                                  type: string
                                          path:
                                            type: string
                                          port:
                                            x-kubernetes-int-or-string: true
                                          scheme:
                                            type: string
                                      sleep:
                                        type: object
                                        properties:
                                          seconds:
                                            type: integer
                                            format: int64
                                      tcpSocket:
                                        type: object
                                        properties:
                                          host:
                                            type: string
                                          port:
                                            x-kubernetes-int-or-string: true
                                  preStop:
                                    type: object
                                    properties:
                                      exec:
                                        type: object
                                        properties:
                                          command:
                                            type: array
                                            items:
                                              type: string
                                      httpGet:
                                        type: object
                                        properties:
                                          host:
                                            type: string
                                          httpHeaders:
                                            type: array
                                            items:
                                              type: object
                                              properties:
                                                name:
                                                  type: string
                                                value:
                                                  type: string
                                          path:
                                            type: string
                                          port:
                                            x-kubernetes-int-or-string: true
                                          scheme:
                                            type: string
                                      sleep:
                                        type: object
                                        properties:
                                          seconds:
                                            type: integer
                                            format: int64
                                      tcpSocket:
                                        type: object
                                        properties:
                                          host:
                                            type: string
                                          port:
                                            x-kubernetes-int-or-string: true
                                  stopSignal:
                                    type: string
                              livenessProbe:
                                type: object
                                properties:
                                  exec:
                                    type: object
                                    properties:
                                      command:
                                        type: array
                                        items:
                                          type: string
                                  failureThreshold:
                                    type: integer
                                    format: int32
                                  grpc:
                                    type: object
                                    properties:
                                      port:
                                        type: integer
                                        format: int32
                                      service:
                                        type: string
                                  httpGet:
                                    type: object
                                    properties:
                                      host:
                                        type: string
                                      httpHeaders:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                            value:
                                              type: string
                                      path:
                                        type: string
                                      port:
                                        x-kubernetes-int-or-string: true
                                      scheme:
                                        type: string
                                  initialDelaySeconds:
                                    type: integer
                                    format: int32
                                  periodSeconds:
                                    type: integer
                                    format: int32
                                  successThreshold:
                                    type: integer
                                    format: int32
                                  tcpSocket:
                                    type: object
                                    properties:
                                      host:
                                        type: string
                                      port:
                                        x-kubernetes-int-or-string: true
                                  terminationGracePeriodSeconds:
                                    type: integer
                                    format: int64
                                  timeoutSeconds:
                                    type: integer
                                    format: int32
                              name:
                                type: string
                              ports:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    containerPort:
                                      type: integer
                                      format: int32
                                    hostIP:
                                      type: string
                                    hostPort:
                                      type: integer
                                      format: int32
                                    name:
                                      type: string
                                    protocol:
                                      type: string
                              readinessProbe:
                                type: object
                                properties:
                                  exec:
                                    type: object
                                    properties:
                                      command:
                                        type: array
                                        items:
                                          type: string
                                  failureThreshold:
                                    type: integer
                                    format: int32
                                  grpc:
                                    type: object
                                    properties:
                                      port:
                                        type: integer
                                        format: int32
                                      service:
                                        type: string
                                  httpGet:
                                    type: object
                                    properties:
                                      host:
                                        type: string
                                      httpHeaders:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                            value:
                                              type: string
                                      path:
                                        type: string
                                      port:
                                        x-kubernetes-int-or-string: true
                                      scheme:
                                        type: string
                                  initialDelaySeconds:
                                    type: integer
                                    format: int32
                                  periodSeconds:
                                    type: integer
                                    format: int32
                                  successThreshold:
                                    type: integer
                                    format: int32
                                  tcpSocket:
                                    type: object
                                    properties:
                                      host:
                                        type: string
                                      port:
                                        x-kubernetes-int-or-string: true
                                  terminationGracePeriodSeconds:
                                    type: integer
                                    format: int64
                                  timeoutSeconds:
                                    type: integer
                                    format: int32
                              resizePolicy:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    resourceName:
                                      type: string
                                    restartPolicy:
                                      type: string
                              resources:
                                type: object
                                properties:
                                  claims:
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        name:
                                          type: string
                                        request:
                                          type: string
                                  limits:
                                    type: object
                                    additionalProperties:
                                      x-kubernetes-preserve-unknown-fields: true
                                  requests:
                                    type: object
                                    additionalProperties:
                                      x-kubernetes-preserve-unknown-fields: true
                              restartPolicy:
                                type: string
                              restartPolicyRules:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    action:
                                      type: string
                                    exitCodes:
                                      type: object
                                      properties:
                                        operator:
                                          type: string
                                        values:
                                          type: array
                                          items:
                                            type: integer
                              securityContext:
                                type: object
                                properties:
                                  allowPrivilegeEscalation:
                                    type: boolean
                                  appArmorProfile:
                                    type: object
                                    properties:
                                      localhostProfile:
                                        type: string
                                      type:
                                        type: string
                                  capabilities:
                                    type: object
                                    properties:
                                      add:
                                        type: array
                                        items:
                                          type: string
                                      drop:
                                        type: array
                                        items:
                                          type: string
                                  privileged:
                                    type: boolean
                                  procMount:
                                    type: string
                                  readOnlyRootFilesystem:
                                    type: boolean
                                  runAsGroup:
                                    type: integer
                                    format: int64
                                  runAsNonRoot:
                                    type: boolean
                                  runAsUser:
                                    type: integer
                                    format: int64
                                  seLinuxOptions:
                                    type: object
                                    properties:
                                      level:
                                        type: string
                                      role:
                                        type: string
                                      type:
                                        type: string
                                      user:
                                        type: string
                                  seccompProfile:
                                    type: object
                                    properties:
                                      localhostProfile:
                                        type: string
                                      type:
                                        type: string
                                  windowsOptions:
                                    type: object
                                    properties:
                                      gmsaCredentialSpec:
                                        type: string
                                      gmsaCredentialSpecName:
                                        type: string
                                      hostProcess:
                                        type: boolean
                                      runAsUserName:
                                        type: string
                              startupProbe:
                                type: object
                                properties:
                                  exec:
                                    type: object
                                    properties:
                                      command:
                                        type: array
                                        items:
                                          type: string
                                  failureThreshold:
                                    type: integer
                                    format: int32
                                  grpc:
                                    type: object
                                    properties:
                                      port:
                                        type: integer
                                        format: int32
                                      service:
                                        type: string
                                  httpGet:
                                    type: object
                                    properties:
                                      host:
                                        type: string
                                      httpHeaders:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                            value:
                                              type: string
                                      path:
                                        type: string
                                      port:
                                        x-kubernetes-int-or-string: true
                                      scheme:
                                        type: string
                                  initialDelaySeconds:
                                    type: integer
                                    format: int32
                                  periodSeconds:
                                    type: integer
                                    format: int32
                                  successThreshold:
                                    type: integer
                                    format: int32
                                  tcpSocket:
                                    type: object
                                    properties:
                                      host:
                                        type: string
                                      port:
                                        x-kubernetes-int-or-string: true
                                  terminationGracePeriodSeconds:
                                    type: integer
                                    format: int64
                                  timeoutSeconds:
                                    type: integer
                                    format: int32
                              stdin:
                                type: boolean
                              stdinOnce:
                                type: boolean
                              terminationMessagePath:
                                type: string
                              terminationMessagePolicy:
                                type: string
                              tty:
                                type: boolean
                              volumeDevices:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    devicePath:
                                      type: string
                                    name:
                                      type: string
                              volumeMounts:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    mountPath:
                                      type: string
                                    mountPropagation:
                                      type: string
                                    name:
                                      type: string
                                    readOnly:
                                      type: boolean
                                    recursiveReadOnly:
                                      type: string
                                    subPath:
                                      type: string
                                    subPathExpr:
                                      type: string
                              workingDir:
                                type: string
                            required:
                              - name
                        dnsConfig:
                          type: object
                          properties:
                            nameservers:
                              type: array
                              items:
                                type: string
                            options:
                              type: array
                              items:
                                type: object
                                properties:
                                  name:
                                    type: string
                                  value:
                                    type: string
                            searches:
                              type: array
                              items:
                                type: string
                        dnsPolicy:
                          type: string
                        enableServiceLinks:
                          type: boolean
                        hostAliases:
                          type: array
                          items:
                            type: object
                            properties:
                              hostnames:
                                type: array
                                items:
                                  type: string
                              ip:
                                type: string
                        hostIPC:
                          type: boolean
                        hostNetwork:
                          type: boolean
                        hostPID:
                          type: boolean
                        hostUsers:
                          type: boolean
                        hostname:
                          type: string
                        hostnameOverride:
                          type: string
                        imagePullSecrets:
                          type: array
                          items:
                            type: object
                            properties:
                              name:
                                type: string
                        initContainers:
                          type: array
                          items:
                            type: object
                            properties:
                              args:
                                type: array
                                items:
                                  type: string
                              command:
                                type: array
                                items:
                                  type: string
                              env:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    name:
                                      type: string
                                    value:
                                      type: string
                                    valueFrom:
                                      type: object
                                      properties:
                                        configMapKeyRef:
                                          type: object
                                          properties:
                                            key:
                                              type: string
                                            name:
                                              type: string
                                            optional:
                                              type: boolean
                                        fieldRef:
                                          type: object
                                          properties:
                                            apiVersion:
                                              type: string
                                            fieldPath:
                                              type: string
                                        fileKeyRef:
                                          type: object
                                          properties:
                                            key:
                                              type: string
                                            optional:
                                              type: boolean
                                            path:
                                              type: string
                                            volumeName:
                                              type: string
                                        resourceFieldRef:
                                          type: object
                                          properties:
                                            containerName:
                                              type: string
                                            divisor:
                                              x-kubernetes-preserve-unknown-fields: true
                                            resource:
                                              type: string
                                        secretKeyRef:
                                          type: object
                                          properties:
                                            key:
                                              type: string
                                            name:
                                              type: string
                                            optional:
                                              type: boolean
                                  required:
                                    - name
                              envFrom:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    configMapRef:
                                      type: object
                                      properties:
                                        name:
                                          type: string
                                        optional:
                                          type: boolean
                                    prefix:
                                      type: string
                                    secretRef:
                                      type: object
                                      properties:
                                        name:
                                          type: string
                                        optional:
                                          type: boolean
                              image:
                                type: string
                              imagePullPolicy:
                                type: string
                              lifecycle:
                                type: object
                                properties:
                                  postStart:
                                    type: object
                                    properties:
                                      exec:
                                        type: object
                                        properties:
                                          command:
                                            type: array
                                            items:
                                              type: string
                                      httpGet:
                                        type: object
                                        properties:
                                          host:
                                            type: string
                                          httpHeaders:
                                            type: array
                                            items:
                                              type: object
                                              properties:
                                                name:
                                                  type: string
                                                value:
                                                  type: string
                                          path:
                                            type: string
                                          port:
                                            x-kubernetes-int-or-string: true
                                          scheme:
                                            type: string
                                      sleep:
                                        type: object
                                        properties:
                                          seconds:
                                            type: integer
                                            format: int64
                                      tcpSocket:
                                        type: object
                                        properties:
                                          host:
                                            type: string
                                          port:
                                            x-kubernetes-int-or-string: true
                                  preStop:
                                    type: object
                                    properties:
                                      exec:
                                        type: object
                                        properties:
                                          command:
                                            type: array
                                            items:
                                              type: string
                                      httpGet:
                                        type: object
                                        properties:
                                          host:
                                            type: string
                                          httpHeaders:
                                            type: array
                                            items:
                                              type: object
                                              properties:
                                                name:
                                                  type: string
                                                value:
                                                  type: string
                                          path:
                                            type: string
                                          port:
                                            x-kubernetes-int-or-string: true
                                          scheme:
                                            type: string
                                      sleep:
                                        type: object
                                        properties:
                                          seconds:
                                            type: integer
                                            format: int64
                                      tcpSocket:
                                        type: object
                                        properties:
                                          host:
                                            type: string
                                          port:
                                            x-kubernetes-int-or-string: true
                                  stopSignal:
                                    type: string
                              livenessProbe:
                                type: object
                                properties:
                                  exec:
                                    type: object
                                    properties:
                                      command:
                                        type: array
                                        items:
                                          type: string
                                  failureThreshold:
                                    type: integer
                                    format: int32
                                  grpc:
                                    type: object
                                    properties:
                                      port:
                                        type: integer
                                        format: int32
                                      service:
                                        type: string
                                  httpGet:
                                    type: object
                                    properties:
                                      host:
                                        type: string
                                      httpHeaders:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                            value:
                                              type: string
                                      path:
                                        type: string
                                      port:
                                        x-kubernetes-int-or-string: true
                                      scheme:
                                        type: string
                                  initialDelaySeconds:
                                    type: integer
                                    format: int32
                                  periodSeconds:
                                    type: integer
                                    format: int32
                                  successThreshold:
                                    type: integer
                                    format: int32
                                  tcpSocket:
                                    type: object
                                    properties:
                                      host:
                                        type: string
                                      port:
                                        x-kubernetes-int-or-string: true
                                  terminationGracePeriodSeconds:
                                    type: integer
                                    format: int64
                                  timeoutSeconds:
                                    type: integer
                                    format: int32
                              name:
                                type: string
                              ports:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    containerPort:
                                      type: integer
                                      format: int32
                                    hostIP:
                                      type: string
                                    hostPort:
                                      type: integer
                                      format: int32
                                    name:
                                      type: string
                                    protocol:
                                      type: string
                              readinessProbe:
                                type: object
                                properties:
                                  exec:
                                    type: object
                                    properties:
                                      command:
                                        type: array
                                        items:
                                          type: string
                                  failureThreshold:
                                    type: integer
                                    format: int32
                                  grpc:
                                    type: object
                                    properties:
                                      port:
                                        type: integer
                                        format: int32
                                      service:
                                        type: string
                                  httpGet:
                                    type: object
                                    properties:
                                      host:
                                        type: string
                                      httpHeaders:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                            value:
                                              type: string
                                      path:
                                        type: string
                                      port:
                                        x-kubernetes-int-or-string: true
                                      scheme:
                                        type: string
                                  initialDelaySeconds:
                                    type: integer
                                    format: int32
                                  periodSeconds:
                                    type: integer
                                    format: int32
                                  successThreshold:
                                    type: integer
                                    format: int32
                                  tcpSocket:
                                    type: object
                                    properties:
                                      host:
                                        type: string
                                      port:
                                        x-kubernetes-int-or-string: true
                                  terminationGracePeriodSeconds:
                                    type: integer
                                    format: int64
                                  timeoutSeconds:
                                    type: integer
                                    format: int32
                              resizePolicy:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    resourceName:
                                      type: string
                                    restartPolicy:
                                      type: string
                              resources:
                                type: object
                                properties:
                                  claims:
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        name:
                                          type: string
                                        request:
                                          type: string
                                  limits:
                                    type: object
                                    additionalProperties:
                                      x-kubernetes-preserve-unknown-fields: true
                                  requests:
                                    type: object
                                    additionalProperties:
                                      x-kubernetes-preserve-unknown-fields: true
                              restartPolicy:
                                type: string
                              restartPolicyRules:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    action:
                                      type: string
                                    exitCodes:
                                      type: object
                                      properties:
                                        operator:
                                          type: string
                                        values:
                                          type: array
                                          items:
                                            type: integer
                              securityContext:
                                type: object
                                properties:
                                  allowPrivilegeEscalation:
                                    type: boolean
                                  appArmorProfile:
                                    type: object
                                    properties:
                                      localhostProfile:
                                        type: string
                                      type:
                                        type: string
                                  capabilities:
                                    type: object
                                    properties:
                                      add:
                                        type: array
                                        items:
                                          type: string
                                      drop:
                                        type: array
                                        items:
                                          type: string
                                  privileged:
                                    type: boolean
                                  procMount:
                                    type: string
                                  readOnlyRootFilesystem:
                                    type: boolean
                                  runAsGroup:
                                    type: integer
                                    format: int64
                                  runAsNonRoot:
                                    type: boolean
                                  runAsUser:
                                    type: integer
                                    format: int64
                                  seLinuxOptions:
                                    type: object
                                    properties:
                                      level:
                                        type: string
                                      role:
                                        type: string
                                      type:
                                        type: string
                                      user:
                                        type: string
                                  seccompProfile:
                                    type: object
                                    properties:
                                      localhostProfile:
                                        type: string
                                      type:
                                        type: string
                                  windowsOptions:
                                    type: object
                                    properties:
                                      gmsaCredentialSpec:
                                        type: string
                                      gmsaCredentialSpecName:
                                        type: string
                                      hostProcess:
                                        type: boolean
                                      runAsUserName:
                                        type: string
                              startupProbe:
                                type: object
                                properties:
                                  exec:
                                    type: object
                                    properties:
                                      command:
                                        type: array
                                        items:
                                          type: string
                                  failureThreshold:
                                    type: integer
                                    format: int32
                                  grpc:
                                    type: object
                                    properties:
                                      port:
                                        type: integer
                                        format: int32
                                      service:
                                        type: string
                                  httpGet:
                                    type: object
                                    properties:
                                      host:
                                        type: string
                                      httpHeaders:
                                        type: array
                                        items:
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                            value:
                                              type: string
                                      path:
                                        type: string
                                      port:
                                        x-kubernetes-int-or-string: true
                                      scheme:
                                        type: string
                                  initialDelaySeconds:
                                    type: integer
                                    format: int32
                                  periodSeconds:
                                    type: integer
                                    format: int32
                                  successThreshold:
                                    type: integer
                                    format: int32
                                  tcpSocket:
                                    type: object
                                    properties:
                                      host:
                                        type: string
                                      port:
                                        x-kubernetes-int-or-string: true
                                  terminationGracePeriodSeconds:
                                    type: integer
                                    format: int64
                                  timeoutSeconds:
                                    type: integer
                                    format: int32
                              stdin:
                                type: boolean
                              stdinOnce:
                                type: boolean
                              terminationMessagePath:
                                type: string
                              terminationMessagePolicy:
                                type: string
                              tty:
                                type: boolean
                              volumeDevices:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    devicePath:
                                      type: string
                                    name:
                                      type: string
                              volumeMounts:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    mountPath:
                                      type: string
                                    mountPropagation:
                                      type: string
                                    name:
                                      type: string
                                    readOnly:
                                      type: boolean
                                    recursiveReadOnly:
                                      type: string
                                    subPath:
                                      type: string
                                    subPathExpr:
                                      type: string
                              workingDir:
                                type: string
                            required:
                              - name
                        nodeName:
                          type: string
                        nodeSelector:
                          type: object
                          additionalProperties:
                            type: string
                        os:
                          type: object
                          properties:
                            name:
                              type: string
                        overhead:
                          type: object
                          additionalProperties:
                            x-kubernetes-preserve-unknown-fields: true
                        preemptionPolicy:
                          type: string
                        priority:
                          type: integer
                          format: int32
                        priorityClassName:
                          type: string
                        readinessGates:
                          type: array
                          items:
                            type: object
                            properties:
                              conditionType:
                                type: string
                        resourceClaims:
                          type: array
                          items:
                            type: object
                            properties:
                              name:
                                type: string
                              resourceClaimName:
                                type: string
                              resourceClaimTemplateName:
                                type: string
                        resources:
                          type: object
                          properties:
                            claims:
                              type: array
                              items:
                                type: object
                                properties:
                                  name:
                                    type: string
                                  request:
                                    type: string
                            limits:
                              type: object
                              additionalProperties:
                                x-kubernetes-preserve-unknown-fields: true
                            requests:
                              type: object
                              additionalProperties:
                                x-kubernetes-preserve-unknown-fields: true
                        restartPolicy:
                          type: string
                        runtimeClassName:
                          type: string
                        schedulerName:
                          type: string
                        schedulingGates:
                          type: array
                          items:
                            type: object
                            properties:
                              name:
                                type: string
                        schedulingGroup:
                          type: object
                          properties:
                            podGroupName:
                              type: string
                        securityContext:
                          type: object
                          properties:
                            appArmorProfile:
                              type: object
                              properties:
                                localhostProfile:
                                  type: string
                                type:
                                  type: string
                            fsGroup:
                              type: integer
                              format: int64
                            fsGroupChangePolicy:
                              type: string
                            runAsGroup:
                              type: integer
                              format: int64
                            runAsNonRoot:
                              type: boolean
                            runAsUser:
                              type: integer
                              format: int64
                            seLinuxChangePolicy:
                              type: string
                            seLinuxOptions:
                              type: object
                              properties:
                                level:
                                  type: string
                                role:
                                  type: string
                                type:
                                  type: string
                                user:
                                  type: string
                            seccompProfile:
                              type: object
                              properties:
                                localhostProfile:
                                  type: string
                                type:
                                  type: string
                            supplementalGroups:
                              type: array
                              items:
                                type: integer
                            supplementalGroupsPolicy:
                              type: string
                            sysctls:
                              type: array
                              items:
                                type: object
                                properties:
                                  name:
                                    type: string
                                  value:
                                    type: string
                            windowsOptions:
                              type: object
                              properties:
                                gmsaCredentialSpec:
                                  type: string
                                gmsaCredentialSpecName:
                                  type: string
                                hostProcess:
                                  type: boolean
                                runAsUserName:
                                  type: string
                        serviceAccount:
                          type: string
                        serviceAccountName:
                          type: string
                        setHostnameAsFQDN:
                          type: boolean
                        shareProcessNamespace:
                          type: boolean
                        subdomain:
                          type: string
                        terminationGracePeriodSeconds:
                          type: integer
                          format: int64
                        tolerations:
                          type: array
                          items:
                            type: object
                            properties:
                              effect:
                                type: string
                              key:
                                type: string
                              operator:
                                type: string
                              tolerationSeconds:
                                type: integer
                                format: int64
                              value:
                                type: string
                        topologySpreadConstraints:
                          type: array
                          items:
                            type: object
                            properties:
                              labelSelector:
                                type: object
                                properties:
                                  matchExpressions:
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        key:
                                          type: string
                                        operator:
                                          type: string
                                        values:
                                          type: array
                                          items:
                                            type: string
                                  matchLabels:
                                    type: object
                                    additionalProperties:
                                      type: string
                              matchLabelKeys:
                                type: array
                                items:
                                  type: string
                              maxSkew:
                                type: integer
                                format: int32
                              minDomains:
                                type: integer
                                format: int32
                              nodeAffinityPolicy:
                                type: string
                              nodeTaintsPolicy:
                                type: string
                              topologyKey:
                                type: string
                              whenUnsatisfiable:
                                type: string
                        volumes:
                          type: array
                          items:
                            type: object
                            properties:
                              awsElasticBlockStore:
                                type: object
                                properties:
                                  fsType:
                                    type: string
                                  partition:
                                    type: integer
                                    format: int32
                                  readOnly:
                                    type: boolean
                                  volumeID:
                                    type: string
                              azureDisk:
                                type: object
                                properties:
                                  cachingMode:
                                    type: string
                                  diskName:
                                    type: string
                                  diskURI:
                                    type: string
                                  fsType:
                                    type: string
                                  kind:
                                    type: string
                                  readOnly:
                                    type: boolean
                              azureFile:
                                type: object
                                properties:
                                  readOnly:
                                    type: boolean
                                  secretName:
                                    type: string
                                  shareName:
                                    type: string
                              cephfs:
                                type: object
                                properties:
                                  monitors:
                                    type: array
                                    items:
                                      type: string
                                  path:
                                    type: string
                                  readOnly:
                                    type: boolean
                                  secretFile:
                                    type: string
                                  secretRef:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                  user:
                                    type: string
                              cinder:
                                type: object
                                properties:
                                  fsType:
                                    type: string
                                  readOnly:
                                    type: boolean
                                  secretRef:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                  volumeID:
                                    type: string
                              configMap:
                                type: object
                                properties:
                                  defaultMode:
                                    type: integer
                                    format: int32
                                  items:
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        key:
                                          type: string
                                        mode:
                                          type: integer
                                          format: int32
                                        path:
                                          type: string
                                  name:
                                    type: string
                                  optional:
                                    type: boolean
                              csi:
                                type: object
                                properties:
                                  driver:
                                    type: string
                                  fsType:
                                    type: string
                                  nodePublishSecretRef:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                  readOnly:
                                    type: boolean
                                  volumeAttributes:
                                    type: object
                                    additionalProperties:
                                      type: string
                              downwardAPI:
                                type: object
                                properties:
                                  defaultMode:
                                    type: integer
                                    format: int32
                                  items:
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        fieldRef:
                                          type: object
                                          properties:
                                            apiVersion:
                                              type: string
                                            fieldPath:
                                              type: string
                                        mode:
                                          type: integer
                                          format: int32
                                        path:
                                          type: string
                                        resourceFieldRef:
                                          type: object
                                          properties:
                                            containerName:
                                              type: string
                                            divisor:
                                              x-kubernetes-preserve-unknown-fields: true
                                            resource:
                                              type: string
                              emptyDir:
                                type: object
                                properties:
                                  medium:
                                    type: string
                                  sizeLimit:
                                    x-kubernetes-preserve-unknown-fields: true
                              ephemeral:
                                type: object
                                properties:
                                  volumeClaimTemplate:
                                    type: object
                                    properties:
                                      metadata:
                                        type: object
                                        properties:
                                          labels:
                                            type: object
                                            additionalProperties:
                                              type: string
                                          annotations:
                                            type: object
                                            additionalProperties:
                                              type: string
                                          name:
                                            type: string
                                          creationTimestamp:
                                            type: string
                                      spec:
                                        type: object
                                        properties:
                                          accessModes:
                                            type: array
                                            items:
                                              type: string
                                          dataSource:
                                            type: object
                                            properties:
                                              apiGroup:
                                                type: string
                                              kind:
                                                type: string
                                              name:
                                                type: string
                                          dataSourceRef:
                                            type: object
                                            properties:
                                              apiGroup:
                                                type: string
                                              kind:
                                                type: string
                                              name:
                                                type: string
                                              namespace:
                                                type: string
                                          resources:
                                            type: object
                                            properties:
                                              limits:
                                                type: object
                                                additionalProperties:
                                                  x-kubernetes-preserve-unknown-fields: true
                                              requests:
                                                type: object
                                                additionalProperties:
                                                  x-kubernetes-preserve-unknown-fields: true
                                          selector:
                                            type: object
                                            properties:
                                              matchExpressions:
                                                type: array
                                                items:
                                                  type: object
                                                  properties:
                                                    key:
                                                      type: string
                                                    operator:
                                                      type: string
                                                    values:
                                                      type: array
                                                      items:
                                                        type: string
                                              matchLabels:
                                                type: object
                                                additionalProperties:
                                                  type: string
                                          storageClassName:
                                            type: string
                                          volumeAttributesClassName:
                                            type: string
                                          volumeMode:
                                            type: string
                                          volumeName:
                                            type: string
                              fc:
                                type: object
                                properties:
                                  fsType:
                                    type: string
                                  lun:
                                    type: integer
                                    format: int32
                                  readOnly:
                                    type: boolean
                                  targetWWNs:
                                    type: array
                                    items:
                                      type: string
                                  wwids:
                                    type: array
                                    items:
                                      type: string
                              flexVolume:
                                type: object
                                properties:
                                  driver:
                                    type: string
                                  fsType:
                                    type: string
                                  options:
                                    type: object
                                    additionalProperties:
                                      type: string
                                  readOnly:
                                    type: boolean
                                  secretRef:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                              flocker:
                                type: object
                                properties:
                                  datasetName:
                                    type: string
                                  datasetUUID:
                                    type: string
                              gcePersistentDisk:
                                type: object
                                properties:
                                  fsType:
                                    type: string
                                  partition:
                                    type: integer
                                    format: int32
                                  pdName:
                                    type: string
                                  readOnly:
                                    type: boolean
                              gitRepo:
                                type: object
                                properties:
                                  directory:
                                    type: string
                                  repository:
                                    type: string
                                  revision:
                                    type: string
                              glusterfs:
                                type: object
                                properties:
                                  endpoints:
                                    type: string
                                  path:
                                    type: string
                                  readOnly:
                                    type: boolean
                              hostPath:
                                type: object
                                properties:
                                  path:
                                    type: string
                                  type:
                                    type: string
                              image:
                                type: object
                                properties:
                                  pullPolicy:
                                    type: string
                                  reference:
                                    type: string
                              iscsi:
                                type: object
                                properties:
                                  chapAuthDiscovery:
                                    type: boolean
                                  chapAuthSession:
                                    type: boolean
                                  fsType:
                                    type: string
                                  initiatorName:
                                    type: string
                                  iqn:
                                    type: string
                                  iscsiInterface:
                                    type: string
                                  lun:
                                    type: integer
                                    format: int32
                                  portals:
                                    type: array
                                    items:
                                      type: string
                                  readOnly:
                                    type: boolean
                                  secretRef:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                  targetPortal:
                                    type: string
                              name:
                                type: string
                              nfs:
                                type: object
                                properties:
                                  path:
                                    type: string
                                  readOnly:
                                    type: boolean
                                  server:
                                    type: string
                              persistentVolumeClaim:
                                type: object
                                properties:
                                  claimName:
                                    type: string
                                  readOnly:
                                    type: boolean
                              photonPersistentDisk:
                                type: object
                                properties:
                                  fsType:
                                    type: string
                                  pdID:
                                    type: string
                              portworxVolume:
                                type: object
                                properties:
                                  fsType:
                                    type: string
                                  readOnly:
                                    type: boolean
                                  volumeID:
                                    type: string
                              projected:
                                type: object
                                properties:
                                  defaultMode:
                                    type: integer
                                    format: int32
                                  sources:
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        clusterTrustBundle:
                                          type: object
                                          properties:
                                            labelSelector:
                                              type: object
                                              properties:
                                                matchExpressions:
                                                  type: array
                                                  items:
                                                    type: object
                                                    properties:
                                                      key:
                                                        type: string
                                                      operator:
                                                        type: string
                                                      values:
                                                        type: array
                                                        items:
                                                          type: string
                                                matchLabels:
                                                  type: object
                                                  additionalProperties:
                                                    type: string
                                            name:
                                              type: string
                                            optional:
                                              type: boolean
                                            path:
                                              type: string
                                            signerName:
                                              type: string
                                        configMap:
                                          type: object
                                          properties:
                                            items:
                                              type: array
                                              items:
                                                type: object
                                                properties:
                                                  key:
                                                    type: string
                                                  mode:
                                                    type: integer
                                                    format: int32
                                                  path:
                                                    type: string
                                            name:
                                              type: string
                                            optional:
                                              type: boolean
                                        downwardAPI:
                                          type: object
                                          properties:
                                            items:
                                              type: array
                                              items:
                                                type: object
                                                properties:
                                                  fieldRef:
                                                    type: object
                                                    properties:
                                                      apiVersion:
                                                        type: string
                                                      fieldPath:
                                                        type: string
                                                  mode:
                                                    type: integer
                                                    format: int32
                                                  path:
                                                    type: string
                                                  resourceFieldRef:
                                                    type: object
                                                    properties:
                                                      containerName:
                                                        type: string
                                                      divisor:
                                                        x-kubernetes-preserve-unknown-fields: true
                                                      resource:
                                                        type: string
                                        podCertificate:
                                          type: object
                                          properties:
                                            certificateChainPath:
                                              type: string
                                            credentialBundlePath:
                                              type: string
                                            keyPath:
                                              type: string
                                            keyType:
                                              type: string
                                            maxExpirationSeconds:
                                              type: integer
                                              format: int32
                                            signerName:
                                              type: string
                                            userAnnotations:
                                              type: object
                                              additionalProperties:
                                                type: string
                                        secret:
                                          type: object
                                          properties:
                                            items:
                                              type: array
                                              items:
                                                type: object
                                                properties:
                                                  key:
                                                    type: string
                                                  mode:
                                                    type: integer
                                                    format: int32
                                                  path:
                                                    type: string
                                            name:
                                              type: string
                                            optional:
                                              type: boolean
                                        serviceAccountToken:
                                          type: object
                                          properties:
                                            audience:
                                              type: string
                                            expirationSeconds:
                                              type: integer
                                              format: int64
                                            path:
                                              type: string
                              quobyte:
                                type: object
                                properties:
                                  group:
                                    type: string
                                  readOnly:
                                    type: boolean
                                  registry:
                                    type: string
                                  tenant:
                                    type: string
                                  user:
                                    type: string
                                  volume:
                                    type: string
                              rbd:
                                type: object
                                properties:
                                  fsType:
                                    type: string
                                  image:
                                    type: string
                                  keyring:
                                    type: string
                                  monitors:
                                    type: array
                                    items:
                                      type: string
                                  pool:
                                    type: string
                                  readOnly:
                                    type: boolean
                                  secretRef:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                  user:
                                    type: string
                              scaleIO:
                                type: object
                                properties:
                                  fsType:
                                    type: string
                                  gateway:
                                    type: string
                                  protectionDomain:
                                    type: string
                                  readOnly:
                                    type: boolean
                                  secretRef:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                  sslEnabled:
                                    type: boolean
                                  storageMode:
                                    type: string
                                  storagePool:
                                    type: string
                                  system:
                                    type: string
                                  volumeName:
                                    type: string
                              secret:
                                type: object
                                properties:
                                  defaultMode:
                                    type: integer
                                    format: int32
                                  items:
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        key:
                                          type: string
                                        mode:
                                          type: integer
                                          format: int32
                                        path:
                                          type: string
                                  optional:
                                    type: boolean
                                  secretName:
                                    type: string
                              storageos:
                                type: object
                                properties:
                                  fsType:
                                    type: string
                                  readOnly:
                                    type: boolean
                                  secretRef:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                  volumeName:
                                    type: string
                                  volumeNamespace:
                                    type: string
                              vsphereVolume:
                                type: object
                                properties:
                                  fsType:
                                    type: string
                                  storagePolicyID:
                                    type: string
                                  storagePolicyName:
                                    type: string
                                  volumePath:
                                    type: string
                            required:
                              - name
                workload:
                  description: Labels and annotations for each Deployment or StatefulSet that the operator creates. Keys under `orderedconsumers.io/` are ignored.
                  type: object
                  properties:
                    labels:
                      description: Labels to add to the workload, beside the operator's own.
                      type: object
                      maxProperties: 64
                      additionalProperties:
                        type: string
                    annotations:
                      description: Annotations to add to the workload, such as those for Reloader.
                      type: object
                      maxProperties: 64
                      additionalProperties:
                        type: string
                minReadySeconds:
                  default: 10
                  description: "How long a pod of a new template must stay up without a restart before the resource is `Ready`. In a rollout, it must also stay in its group for this long. Changing it replaces no pod. With 0, a release that exits at start may pass. Default: 10."
                  type: integer
                  minimum: 0
                  maximum: 3600
                clientConfig:
                  description: Kafka client settings that override those of the profile. Settings that would break order or that contain a secret are refused.
                  type: object
                  properties:
                    java:
                      description: Settings for the Java client, which are written to `client.properties`.
                      type: object
                      maxProperties: 128
                      additionalProperties:
                        x-kubernetes-preserve-unknown-fields: true
                    librdkafka:
                      description: Settings for librdkafka, which are written to `librdkafka.properties`.
                      type: object
                      maxProperties: 128
                      additionalProperties:
                        x-kubernetes-preserve-unknown-fields: true
            status:
              description: The status reports what the operator has observed. A figure that is unknown is left out.
              default: {}
              type: object
              properties:
                observedGeneration:
                  default: -1
                  description: "The generation of the resource that this status describes. Default: -1."
                  type: integer
                conditions:
                  description: "`Ready` means that everything is as declared. `Reconciling` means that the operator is working or waiting. `Stalled` means that a person must act. `Ordered` means that no record is known to be lost or out of order."
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - type
                  items:
                    type: object
                    required:
                      - type
                      - status
                      - reason
                      - message
                      - observedGeneration
                      - lastTransitionTime
                    properties:
                      type:
                        type: string
                        enum:
                          - Ready
                          - Reconciling
                          - Stalled
                          - Ordered
                        description: Which condition this is.
                      status:
                        type: string
                        enum:
                          - "True"
                          - "False"
                          - Unknown
                        description: Whether the condition is true.
                      reason:
                        type: string
                        description: The cause, in one word.
                      message:
                        type: string
                        description: The cause and, if there is one, the cure.
                      observedGeneration:
                        type: integer
                        description: The generation of the resource that the condition describes.
                      lastTransitionTime:
                        type: string
                        format: date-time
                        description: When `status` last changed.
                firstSeenTime:
                  description: When the operator first reconciled the resource. It decides which is the older of two resources that were created in the same second.
                  type: string
                  format: date-time
                clusterId:
                  description: The id of the cluster that was last reached.
                  type: string
                servers:
                  description: The address at which that cluster was reached. If a different cluster appears at this address, data has been lost.
                  type: string
                connection:
                  description: The `kafka` or `pulsar` settings with which that cluster was reached, as JSON.
                  type: string
                pods:
                  description: The ready and desired pods of all event types together, in the form `3/4`.
                  type: string
                lag:
                  description: The lag of all event types together.
                  type: integer
                lagUpdateTime:
                  description: When the lag figures last changed. They change at most twice a minute.
                  type: string
                  format: date-time
                topics:
                  description: The topics that are managed or read.
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - name
                  items:
                    type: object
                    required:
                      - name
                    properties:
                      name:
                        type: string
                        description: The name of the topic.
                      partitions:
                        description: The number of partitions that the topic has.
                        type: integer
                      replicationFactor:
                        description: The number of replicas of the topic's least replicated partition.
                        type: integer
                      id:
                        description: The broker's id for the topic. The id of a deleted topic stays here until the loss is accepted.
                        type: string
                      createdId:
                        description: The id of the topic, if this resource created it. The resource may then reduce the topic's retention without a login.
                        type: string
                      acceptedPartitions:
                        description: The partition count that last agreed with the spec, or that the topic had when the operator first found it.
                        type: integer
                      reportedPartitions:
                        description: A partition count that someone else gave the topic. Setting `partitions` to this count accepts it.
                        type: integer
                      groups:
                        description: On Pulsar, the subscriptions of current and former event types.
                        type: array
                        items:
                          type: string
                      leftBehind:
                        description: The subscriptions in `groups` that nothing reads any more. Their backlog grows until they are deleted.
                        type: array
                        items:
                          type: string
                      contestedUntil:
                        description: The operator does not change the topic's config until this time, because another controller keeps reverting it.
                        type: string
                        format: date-time
                      growth:
                        description: The progress of an ordered growth, while one is under way.
                        type: object
                        required:
                          - phase
                          - from
                          - to
                          - groups
                        properties:
                          phase:
                            type: string
                            enum:
                              - Pausing
                              - Refreshing
                              - Draining
                              - Releasing
                              - Failed
                            description: The current phase of the growth.
                          from:
                            type: integer
                            description: The partition count before the growth.
                          to:
                            type: integer
                            description: The partition count after the growth.
                          groups:
                            type: array
                            description: The consumer groups whose order the growth preserves.
                            items:
                              type: string
                          stopped:
                            description: During `Pausing`, whether the operator saw the consumers stop in time.
                            type: boolean
                          starts:
                            description: The end offset of each old partition before the new partitions were added.
                            type: array
                            items:
                              type: integer
                          refreshedTime:
                            description: The time by which all producers use the new partitions.
                            type: string
                            format: date-time
                          heldUntil:
                            description: When the barrier expires. The barrier is an open transaction that keeps consumers from reading the new partitions.
                            type: string
                            format: date-time
                          renewTime:
                            description: When the consumers will be stopped so that the barrier can be renewed.
                            type: string
                            format: date-time
                          marks:
                            description: The offset to which each old partition must be consumed.
                            type: array
                            items:
                              type: integer
                          abandonTime:
                            description: When the operator stops waiting for a group that no event type names any more.
                            type: string
                            format: date-time
                          drained:
                            description: True if the consumers finished the old partitions before the barrier ended.
                            type: boolean
                          parked:
                            description: True if the groups' offsets on the new partitions are past unread records and must be moved back.
                            type: boolean
                          lapsed:
                            description: True if consumers may have read the new partitions too early.
                            type: boolean
                      history:
                        description: The increases of the topic's partition count. It is present once the topic has begun to grow.
                        type: object
                        required:
                          - topicId
                          - serial
                        properties:
                          topicId:
                            type: string
                            description: The id of the topic that this history belongs to.
                          serial:
                            type: integer
                            description: A counter that rises with each step, so that the operator can tell which copy is the newest.
                          boundary:
                            description: The most recent increase of the partition count.
                            type: object
                            required:
                              - from
                              - to
                              - marks
                              - groups
                              - time
                              - ordered
                            properties:
                              from:
                                type: integer
                                description: The partition count before the growth.
                              to:
                                type: integer
                                description: The partition count after the growth.
                              marks:
                                type: array
                                description: For each old partition, the offset below which producers placed records by the old partition count.
                                items:
                                  type: integer
                              groups:
                                type: array
                                description: The consumer groups that read the topic at the time.
                                items:
                                  type: string
                              time:
                                type: string
                                format: date-time
                                description: When the growth was recorded.
                              ordered:
                                type: boolean
                                description: Whether those groups were kept from the new partitions until they had finished the old ones.
                              overlappingKeys:
                                description: How many keys were written to an old and a new partition at the same time.
                                type: integer
                          earlier:
                            description: The increases before that one, oldest first.
                            type: array
                            items:
                              type: object
                              required:
                                - from
                                - to
                                - marks
                                - groups
                                - time
                                - ordered
                              properties:
                                from:
                                  type: integer
                                  description: The partition count before the growth.
                                to:
                                  type: integer
                                  description: The partition count after the growth.
                                marks:
                                  type: array
                                  description: For each old partition, the offset below which producers placed records by the old partition count.
                                  items:
                                    type: integer
                                groups:
                                  type: array
                                  description: The consumer groups that read the topic at the time.
                                  items:
                                    type: string
                                time:
                                  type: string
                                  format: date-time
                                  description: When the growth was recorded.
                                ordered:
                                  type: boolean
                                  description: Whether those groups were kept from the new partitions until they had finished the old ones.
                                overlappingKeys:
                                  description: How many keys were written to an old and a new partition at the same time.
                                  type: integer
                      throttledBrokers:
                        description: During a change of replication factor, the brokers whose replication throttle the operator must remove afterwards.
                        type: array
                        items:
                          type: integer
                eventTypes:
                  description: The state of each event type.
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - name
                  items:
                    type: object
                    required:
                      - name
                      - groupId
                      - replicas
                      - readyReplicas
                      - reason
                      - message
                    properties:
                      name:
                        type: string
                        description: The name of the event type.
                      groupId:
                        type: string
                        description: The event type's consumer group.
                      workload:
                        description: The event type's workload, in the form `Deployment/name`.
                        type: string
                      replicas:
                        type: integer
                        description: The number of pods that the workload asks for.
                      sizeReason:
                        description: Why that number of pods was chosen, as of the time when it was chosen.
                        type: string
                      readyReplicas:
                        type: integer
                        description: The number of pods that are ready.
                      lag:
                        description: The number of records that the group has not committed yet.
                        type: integer
                      lagSeconds:
                        description: How many seconds the oldest uncommitted record has waited. It is absent while the event type is paused.
                        type: integer
                      capacity:
                        description: How many records one pod can process per second. Until that has been measured, this is a lower bound.
                        type: number
                      learned:
                        description: What the scaler has learned, kept so that it survives a restart of the operator.
                        type: object
                        properties:
                          consumerCapacity:
                            description: The measured rate of one consumer, in records per second.
                            type: number
                          consumersPerPod:
                            description: How many members each pod has in the consumer group.
                            type: integer
                            minimum: 1
                          startSeconds:
                            description: How many seconds a new pod takes to join the group.
                            type: number
                          pauseSeconds:
                            description: For how many seconds a change in the number of pods pauses the group.
                            type: number
                          drift:
                            description: How far the load may rise while a pod starts, in records per second.
                            type: number
                          surges:
                            description: Recent sudden rises of the load.
                            type: array
                            items:
                              type: object
                              required:
                                - at
                                - rate
                                - records
                              properties:
                                at:
                                  type: number
                                  description: When the surge began, in seconds since 1970.
                                rate:
                                  type: number
                                  description: The peak arrival rate, in records per second.
                                records:
                                  type: number
                                  description: The total number of records that arrived in the surge.
                      partition:
                        description: For a Global event type, the partition that contains its records, according to the Java client's partitioner.
                        type: integer
                      reason:
                        type: string
                        description: The state of the event type, in one word.
                      message:
                        type: string
                        description: The state of the event type, in a sentence.
                      offsetPreview:
                        description: The answer to a request for a replay or a skip, while the resource has that request.
                        type: object
                        required:
                          - id
                        properties:
                          id:
                            type: string
                            description: The id of the request.
                          refusal:
                            description: Why the request cannot be carried out.
                            type: string
                          token:
                            description: What the request must quote in order to be carried out.
                            type: string
                          effect:
                            description: What the request would do.
                            type: object
                            required:
                              - id
                              - cluster
                              - group
                              - to
                              - repeats
                              - passesOver
                              - deadline
                            properties:
                              id:
                                type: string
                                description: The id of the request.
                              cluster:
                                type: string
                                description: The id of the cluster.
                              group:
                                type: string
                                description: The consumer group.
                              to:
                                type: array
                                description: The offsets to move to. A partition without one is not moved.
                                items:
                                  type: object
                                  required:
                                    - topic
                                    - id
                                    - offsets
                                  properties:
                                    topic:
                                      type: string
                                      description: The name of the topic.
                                    id:
                                      type: string
                                      description: The id of the topic. It is empty if the topic did not exist yet.
                                    offsets:
                                      type: array
                                      description: One offset for each partition, or -1 where there is none.
                                      items:
                                        type: integer
                              isForwardOnly:
                                description: True if a partition that is already past its new offset stays there.
                                type: boolean
                              needsAllRecords:
                                description: True if the move is given up when records from the new offsets on have been deleted meanwhile.
                                type: boolean
                              skips:
                                description: For `skip`, the record that is passed over.
                                type: object
                                required:
                                  - topic
                                  - partition
                                  - offset
                                properties:
                                  topic:
                                    type: string
                                    description: The name of the topic.
                                  partition:
                                    type: integer
                                    description: The number of the partition.
                                  offset:
                                    type: integer
                                    description: The offset of the record.
                                  losesEarlier:
                                    description: True if a person has accepted that the records before it are passed over too.
                                    type: boolean
                              crossesGrowth:
                                description: True if a person has accepted that the group reads across a growth.
                                type: boolean
                              repeats:
                                type: integer
                                description: An upper bound on the number of records that are handled again.
                              passesOver:
                                type: integer
                                description: An upper bound on the number of records that are never handled.
                              deadline:
                                type: string
                                format: date-time
                                description: If the pods have not stopped by this time, the offsets are not moved.
                      reads:
                        description: What the pods of the event type read. It differs from the spec during a hand-over.
                        type: object
                        required:
                          - cluster
                          - group
                          - topics
                          - ordering
                        properties:
                          cluster:
                            type: string
                            description: The id of the cluster.
                          group:
                            type: string
                            description: The consumer group.
                          topics:
                            type: array
                            description: The topics that the pods read.
                            items:
                              type: string
                          ordering:
                            type: string
                            enum:
                              - Global
                              - PerKey
                              - None
                            description: The ordering that the pods keep.
                          key:
                            description: The key of a Global event type.
                            type: string
                          accepts:
                            description: The values of the `event-type` header that the event type handles.
                            type: array
                            items:
                              type: string
                      handOver:
                        description: Present while a change of what the event type reads is under way or blocked.
                        type: object
                        required:
                          - to
                          - startTime
                          - marks
                        properties:
                          to:
                            type: string
                            description: A digest of what the spec now asks the event type to read.
                          startTime:
                            type: string
                            format: date-time
                            description: When the operator saw the edit.
                          marks:
                            type: array
                            description: The end offsets of the topics when the operator saw the edit.
                            items:
                              type: object
                              required:
                                - topic
                                - id
                                - offsets
                              properties:
                                topic:
                                  type: string
                                  description: The name of the topic.
                                id:
                                  type: string
                                  description: The id of the topic. It is empty if the topic did not exist yet.
                                offsets:
                                  type: array
                                  description: One offset for each partition, or -1 where there is none.
                                  items:
                                    type: integer
                          connection:
                            description: During a change of cluster, the connection settings of the old cluster, as JSON.
                            type: string
                          oldKeyWaits:
                            description: During a change of key or ordering, whether records with the old key were unread.
                            type: boolean
                      startAt:
                        description: "The offsets of the first records that must be read after a hand-over. `startFrom: Latest` starts there. The field is present until the new workload is created."
                        type: array
                        items:
                          type: object
                          required:
                            - topic
                            - id
                            - offsets
                          properties:
                            topic:
                              type: string
                              description: The name of the topic.
                            id:
                              type: string
                              description: The id of the topic. It is empty if the topic did not exist yet.
                            offsets:
                              type: array
                              description: One offset for each partition, or -1 where there is none.
                              items:
                                type: integer
                            unset:
                              description: True if the group had no offsets on the topic. Any later offset that appears would then skip records.
                              type: boolean
                            formerGroup:
                              description: The group that read the topic before. The records that it has committed need not be read again.
                              type: string
                      retired:
                        description: The topics and keys that the event type used to read, where no more records should arrive.
                        type: array
                        items:
                          type: object
                          required:
                            - topic
                            - id
                            - offsets
                            - group
                            - until
                          properties:
                            topic:
                              type: string
                              description: The name of the topic.
                            id:
                              type: string
                              description: The id of the topic. It is empty if the topic did not exist yet.
                            offsets:
                              type: array
                              description: One offset for each partition, or -1 where there is none.
                              items:
                                type: integer
                            group:
                              type: string
                              description: The consumer group that read the topic.
                            key:
                              description: After a change of key, the old key. Only records with this key are watched.
                              type: string
                            until:
                              type: string
                              format: date-time
                              description: When the operator stops watching the topic for late records.
                      stoppedAt:
                        description: The group's offsets when its pods stopped. The field is present while the event type has no pods.
                        type: array
                        items:
                          type: object
                          required:
                            - topic
                            - id
                            - offsets
                          properties:
                            topic:
                              type: string
                              description: The name of the topic.
                            id:
                              type: string
                              description: The id of the topic. It is empty if the topic did not exist yet.
                            offsets:
                              type: array
                              description: One offset for each partition, or -1 where there is none.
                              items:
                                type: integer
                      movedBy:
                        description: The id of the incident that was raised because someone moved the stopped group's offsets forward.
                        type: string
                      rewindTime:
                        description: When someone last moved the stopped group's offsets back.
                        type: string
                        format: date-time
                      acceptedRewindTime:
                        description: When the offsets were last moved back by a replay that a person had allowed to cross a growth.
                        type: string
                        format: date-time
                      offsetMove:
                        description: The last replay or skip, or the one that is under way.
                        type: object
                        required:
                          - id
                          - cluster
                          - group
                          - to
                          - repeats
                          - passesOver
                          - deadline
                          - resourceUid
                          - phase
                        properties:
                          id:
                            type: string
                            description: The id of the request.
                          cluster:
                            type: string
                            description: The id of the cluster.
                          group:
                            type: string
                            description: The consumer group.
                          to:
                            type: array
                            description: The offsets to move to. A partition without one is not moved.
                            items:
                              type: object
                              required:
                                - topic
                                - id
                                - offsets
                              properties:
                                topic:
                                  type: string
                                  description: The name of the topic.
                                id:
                                  type: string
                                  description: The id of the topic. It is empty if the topic did not exist yet.
                                offsets:
                                  type: array
                                  description: One offset for each partition, or -1 where there is none.
                                  items:
                                    type: integer
                          isForwardOnly:
                            description: True if a partition that is already past its new offset stays there.
                            type: boolean
                          needsAllRecords:
                            description: True if the move is given up when records from the new offsets on have been deleted meanwhile.
                            type: boolean
                          skips:
                            description: For `skip`, the record that is passed over.
                            type: object
                            required:
                              - topic
                              - partition
                              - offset
                            properties:
                              topic:
                                type: string
                                description: The name of the topic.
                              partition:
                                type: integer
                                description: The number of the partition.
                              offset:
                                type: integer
                                description: The offset of the record.
                              losesEarlier:
                                description: True if a person has accepted that the records before it are passed over too.
                                type: boolean
                          crossesGrowth:
                            description: True if a person has accepted that the group reads across a growth.
                            type: boolean
                          repeats:
                            type: integer
                            description: An upper bound on the number of records that are handled again.
                          passesOver:
                            type: integer
                            description: An upper bound on the number of records that are never handled.
                          deadline:
                            type: string
                            format: date-time
                            description: If the pods have not stopped by this time, the offsets are not moved.
                          resourceUid:
                            type: string
                            description: The UID of the resource. A restored resource has another, and does not go on with the move.
                          phase:
                            type: string
                            enum:
                              - Stopping
                              - Moving
                              - Done
                              - Failed
                            description: How far the move has come.
                          from:
                            description: The offsets before the move. `kubectl ocg replay --undo` goes back to them.
                            type: array
                            items:
                              type: object
                              required:
                                - topic
                                - id
                                - offsets
                              properties:
                                topic:
                                  type: string
                                  description: The name of the topic.
                                id:
                                  type: string
                                  description: The id of the topic. It is empty if the topic did not exist yet.
                                offsets:
                                  type: array
                                  description: One offset for each partition, or -1 where there is none.
                                  items:
                                    type: integer
                          metadata:
                            description: While a record is being skipped, the metadata to commit.
                            type: string
                          endTime:
                            description: When the move was done, or failed.
                            type: string
                            format: date-time
                          failure:
                            description: Why the move failed.
                            type: string
                      cleared:
                        description: The partitions in which unread records were deleted, and how far that loss has been counted.
                        type: array
                        items:
                          type: object
                          required:
                            - topic
                            - partition
                            - offset
                          properties:
                            topic:
                              type: string
                              description: The name of the topic.
                            partition:
                              type: integer
                              description: The number of the partition.
                            offset:
                              type: integer
                              description: The records that were deleted below this offset have already been counted.
                incidents:
                  description: Losses or reorderings of records. Each stays reported until a person accepts it.
                  type: array
                  items:
                    type: object
                    required:
                      - id
                      - reason
                      - eventType
                      - records
                      - message
                      - time
                    properties:
                      id:
                        type: string
                        description: The id to put in the annotation `orderedconsumers.io/accept-data-loss` to accept the incident.
                      reason:
                        type: string
                        description: The kind of incident, in one word.
                      eventType:
                        type: string
                        description: The event type that was affected.
                      records:
                        type: integer
                        description: An upper bound on the number of records that were affected.
                      message:
                        type: string
                        description: What happened.
                      time:
                        type: string
                        format: date-time
                        description: When the affected records were last counted.
                producerFaults:
                  description: What samples of the newest records show to be wrong with producers. Each entry clears by itself.
                  type: array
                  items:
                    type: object
                    required:
                      - eventType
                      - topic
                      - reason
                    properties:
                      eventType:
                        type: string
                        description: The event type whose records are affected.
                      topic:
                        type: string
                        description: The topic that the records are written to.
                      reason:
                        type: string
                        enum:
                          - SplitKeys
                          - GlobalKeyMissing
                          - NullKeys
                          - ProducersNotChecked
                        description: What is wrong. `SplitKeys` and `GlobalKeyMissing` make `Ordered` false, and the others are warnings.
                accepted:
                  description: The ids that were accepted most recently. They are kept here so that the annotation can be changed.
                  type: array
                  items:
                    type: string
