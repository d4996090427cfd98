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
          description: "Topics and their consumers: one pod for each globally ordered event type, and the others scaled by lag."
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
              description: The topics, and the consumers that read them.
              properties:
                kafka:
                  description: The Kafka cluster.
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
                      description: Brokers to connect to first, as `host:port`, separated by commas.
                      type: string
                      maxLength: 2048
                      x-kubernetes-validations:
                        - rule: self.matches(r'^[\s,]*([A-Za-z0-9_-]+://)?([A-Za-z0-9._-]+|\[[0-9A-Fa-f:.]+\]):([1-9][0-9]{0,3}|[1-5][0-9]{4}|6[0-4][0-9]{3}|65[0-4][0-9]{2}|655[0-2][0-9]|6553[0-5])([\s,]+([A-Za-z0-9_-]+://)?([A-Za-z0-9._-]+|\[[0-9A-Fa-f:.]+\]):([1-9][0-9]{0,3}|[1-5][0-9]{4}|6[0-4][0-9]{3}|65[0-4][0-9]{2}|655[0-2][0-9]|6553[0-5]))*[\s,]*$')
                          message: "must be host:port, or several separated by commas: write kafka:9092"
                    bootstrapServersFrom:
                      description: In place of `bootstrapServers`. The addresses then appear in no status, event or ConfigMap.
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
                          description: A Secret in the resource's namespace.
                        key:
                          default: bootstrapServers
                          description: "The key that holds the list. Default: bootstrapServers."
                          type: string
                          maxLength: 253
                          x-kubernetes-validations:
                            - rule: self.matches(r'^[A-Za-z0-9._-]+$')
                              message: must be a key of the Secret
                    tls:
                      description: Connects with TLS. `{}` trusts the system's roots.
                      type: object
                      properties:
                        ca:
                          description: The authorities to trust, in place of the system's.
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
                              description: A Secret in the resource's namespace.
                            key:
                              default: ca.crt
                              description: "The key that holds one or more PEM certificates. Default: ca.crt."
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
                              description: A Secret in the resource's namespace.
                            certKey:
                              default: tls.crt
                              description: "The key that holds the PEM certificate and its chain. Default: tls.crt."
                              type: string
                              maxLength: 253
                              x-kubernetes-validations:
                                - rule: self.matches(r'^[A-Za-z0-9._-]+$')
                                  message: must be a key of the Secret
                            keyKey:
                              default: tls.key
                              description: "The key that holds the unencrypted PEM key, as PKCS#1, SEC1 or PKCS#8. Default: tls.key."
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
                          description: The user, or for OAUTHBEARER the client's id.
                          type: string
                          maxLength: 255
                          x-kubernetes-validations:
                            - rule: self.matches(r'^[^\s\p{Cc}]([^\p{Cc}]*[^\s\p{Cc}])?$')
                              message: must be one line, not empty, with no space at either end
                        usernameFrom:
                          description: In place of `username`.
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
                              description: A Secret in the resource's namespace.
                            key:
                              default: username
                              description: "The key that holds the user. Default: username."
                              type: string
                              maxLength: 253
                              x-kubernetes-validations:
                                - rule: self.matches(r'^[A-Za-z0-9._-]+$')
                                  message: must be a key of the Secret
                        password:
                          type: object
                          required:
                            - secretName
                          description: Where the password is, or for OAUTHBEARER the client's secret. A final line break is dropped.
                          properties:
                            secretName:
                              type: string
                              maxLength: 253
                              x-kubernetes-validations:
                                - rule: self.matches(r'^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$')
                                  message: must be the name of a Secret in the resource's own namespace
                              description: A Secret in the resource's namespace.
                            key:
                              default: password
                              description: "The key that holds the password. Default: password."
                              type: string
                              maxLength: 253
                              x-kubernetes-validations:
                                - rule: self.matches(r'^[A-Za-z0-9._-]+$')
                                  message: must be a key of the Secret
                        tokenUrl:
                          description: "For OAUTHBEARER: where client credentials get a token."
                          type: string
                          maxLength: 2048
                          x-kubernetes-validations:
                            - rule: self.matches(r'^https?://([\w.-]+|\[[0-9A-Fa-f:.]+\])(:[0-9]{1,5})?([/?][!-~]*)?$')
                              message: must be a URL without a login, such as https://login.example.com/token
                        scope:
                          description: "For OAUTHBEARER: the scopes to ask for, separated by spaces."
                          type: string
                          maxLength: 1024
                          x-kubernetes-validations:
                            - rule: self.matches(r'^[^\s\p{Cc}]([^\p{Cc}]*[^\s\p{Cc}])?$')
                              message: must be one line, not empty, with no space at either end
                        extensions:
                          description: "For OAUTHBEARER: SASL extensions, such as `logicalCluster`."
                          type: object
                          maxProperties: 8
                          additionalProperties:
                            type: string
                            maxLength: 255
                            x-kubernetes-validations:
                              - rule: self.matches(r'^[!-~]+$')
                                message: must be one word of ASCII
                        tokenCa:
                          description: "For OAUTHBEARER: the token server's authorities, in place of the system's."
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
                              description: A Secret in the resource's namespace.
                            key:
                              default: ca.crt
                              description: "The key that holds one or more PEM certificates. Default: ca.crt."
                              type: string
                              maxLength: 253
                              x-kubernetes-validations:
                                - rule: self.matches(r'^[A-Za-z0-9._-]+$')
                                  message: must be a key of the Secret
                        allowCleartext:
                          description: Allows PLAIN or OAUTHBEARER without TLS, or an `http` token URL, which show the secret to the network.
                          type: boolean
                    admin:
                      description: Other credentials, for the operator alone. They never reach a pod.
                      type: object
                      properties:
                        tls:
                          description: Its `ca` and `client` each replace those of `kafka.tls`.
                          type: object
                          properties:
                            ca:
                              description: The authorities to trust, in place of the system's.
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
                                  description: A Secret in the resource's namespace.
                                key:
                                  default: ca.crt
                                  description: "The key that holds one or more PEM certificates. Default: ca.crt."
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
                                  description: A Secret in the resource's namespace.
                                certKey:
                                  default: tls.crt
                                  description: "The key that holds the PEM certificate and its chain. Default: tls.crt."
                                  type: string
                                  maxLength: 253
                                  x-kubernetes-validations:
                                    - rule: self.matches(r'^[A-Za-z0-9._-]+$')
                                      message: must be a key of the Secret
                                keyKey:
                                  default: tls.key
                                  description: "The key that holds the unencrypted PEM key, as PKCS#1, SEC1 or PKCS#8. Default: tls.key."
                                  type: string
                                  maxLength: 253
                                  x-kubernetes-validations:
                                    - rule: self.matches(r'^[A-Za-z0-9._-]+$')
                                      message: must be a key of the Secret
                        sasl:
                          description: Replaces `kafka.sasl`.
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
                              description: The user, or for OAUTHBEARER the client's id.
                              type: string
                              maxLength: 255
                              x-kubernetes-validations:
                                - rule: self.matches(r'^[^\s\p{Cc}]([^\p{Cc}]*[^\s\p{Cc}])?$')
                                  message: must be one line, not empty, with no space at either end
                            usernameFrom:
                              description: In place of `username`.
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
                                  description: A Secret in the resource's namespace.
                                key:
                                  default: username
                                  description: "The key that holds the user. Default: username."
                                  type: string
                                  maxLength: 253
                                  x-kubernetes-validations:
                                    - rule: self.matches(r'^[A-Za-z0-9._-]+$')
                                      message: must be a key of the Secret
                            password:
                              type: object
                              required:
                                - secretName
                              description: Where the password is, or for OAUTHBEARER the client's secret. A final line break is dropped.
                              properties:
                                secretName:
                                  type: string
                                  maxLength: 253
                                  x-kubernetes-validations:
                                    - rule: self.matches(r'^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$')
                                      message: must be the name of a Secret in the resource's own namespace
                                  description: A Secret in the resource's namespace.
                                key:
                                  default: password
                                  description: "The key that holds the password. Default: password."
                                  type: string
                                  maxLength: 253
                                  x-kubernetes-validations:
                                    - rule: self.matches(r'^[A-Za-z0-9._-]+$')
                                      message: must be a key of the Secret
                            tokenUrl:
                              description: "For OAUTHBEARER: where client credentials get a token."
                              type: string
                              maxLength: 2048
                              x-kubernetes-validations:
                                - rule: self.matches(r'^https?://([\w.-]+|\[[0-9A-Fa-f:.]+\])(:[0-9]{1,5})?([/?][!-~]*)?$')
                                  message: must be a URL without a login, such as https://login.example.com/token
                            scope:
                              description: "For OAUTHBEARER: the scopes to ask for, separated by spaces."
                              type: string
                              maxLength: 1024
                              x-kubernetes-validations:
                                - rule: self.matches(r'^[^\s\p{Cc}]([^\p{Cc}]*[^\s\p{Cc}])?$')
                                  message: must be one line, not empty, with no space at either end
                            extensions:
                              description: "For OAUTHBEARER: SASL extensions, such as `logicalCluster`."
                              type: object
                              maxProperties: 8
                              additionalProperties:
                                type: string
                                maxLength: 255
                                x-kubernetes-validations:
                                  - rule: self.matches(r'^[!-~]+$')
                                    message: must be one word of ASCII
                            tokenCa:
                              description: "For OAUTHBEARER: the token server's authorities, in place of the system's."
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
                                  description: A Secret in the resource's namespace.
                                key:
                                  default: ca.crt
                                  description: "The key that holds one or more PEM certificates. Default: ca.crt."
                                  type: string
                                  maxLength: 253
                                  x-kubernetes-validations:
                                    - rule: self.matches(r'^[A-Za-z0-9._-]+$')
                                      message: must be a key of the Secret
                            allowCleartext:
                              description: Allows PLAIN or OAUTHBEARER without TLS, or an `http` token URL, which show the secret to the network.
                              type: boolean
                pulsar:
                  description: "In place of `kafka`: the Pulsar cluster."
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
                      description: Where pods connect.
                    adminUrl:
                      type: string
                      maxLength: 2048
                      x-kubernetes-validations:
                        - rule: self.matches(r'^https?://([A-Za-z0-9._-]+|\[[0-9A-Fa-f:.]+\])(:[0-9]{1,5})?(/[A-Za-z0-9._~/-]*)?$')
                          message: must be one URL, without a login, such as http://pulsar:8080
                      description: The admin API, which the operator uses.
                    tls:
                      description: For `pulsar+ssl://` and `https://`. Without `ca`, the system's roots are trusted.
                      type: object
                      properties:
                        ca:
                          description: The authorities to trust, in place of the system's.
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
                              description: A Secret in the resource's namespace.
                            key:
                              default: ca.crt
                              description: "The key that holds one or more PEM certificates. Default: ca.crt."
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
                              description: A Secret in the resource's namespace.
                            certKey:
                              default: tls.crt
                              description: "The key that holds the PEM certificate and its chain. Default: tls.crt."
                              type: string
                              maxLength: 253
                              x-kubernetes-validations:
                                - rule: self.matches(r'^[A-Za-z0-9._-]+$')
                                  message: must be a key of the Secret
                            keyKey:
                              default: tls.key
                              description: "The key that holds the unencrypted PEM key, as PKCS#1, SEC1 or PKCS#8. Default: tls.key."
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
                          description: A Secret in the resource's namespace.
                        key:
                          default: token
                          description: "The key that holds the token. Default: token."
                          type: string
                          maxLength: 253
                          x-kubernetes-validations:
                            - rule: self.matches(r'^[A-Za-z0-9._-]+$')
                              message: must be a key of the Secret
                    admin:
                      description: Other credentials, for the operator alone. They never reach a pod.
                      type: object
                      properties:
                        tls:
                          description: Its `ca` and `client` each replace those of `pulsar.tls`.
                          type: object
                          properties:
                            ca:
                              description: The authorities to trust, in place of the system's.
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
                                  description: A Secret in the resource's namespace.
                                key:
                                  default: ca.crt
                                  description: "The key that holds one or more PEM certificates. Default: ca.crt."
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
                                  description: A Secret in the resource's namespace.
                                certKey:
                                  default: tls.crt
                                  description: "The key that holds the PEM certificate and its chain. Default: tls.crt."
                                  type: string
                                  maxLength: 253
                                  x-kubernetes-validations:
                                    - rule: self.matches(r'^[A-Za-z0-9._-]+$')
                                      message: must be a key of the Secret
                                keyKey:
                                  default: tls.key
                                  description: "The key that holds the unencrypted PEM key, as PKCS#1, SEC1 or PKCS#8. Default: tls.key."
                                  type: string
                                  maxLength: 253
                                  x-kubernetes-validations:
                                    - rule: self.matches(r'^[A-Za-z0-9._-]+$')
                                      message: must be a key of the Secret
                        token:
                          description: Replaces `pulsar.token`.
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
                              description: A Secret in the resource's namespace.
                            key:
                              default: token
                              description: "The key that holds the token. Default: token."
                              type: string
                              maxLength: 253
                              x-kubernetes-validations:
                                - rule: self.matches(r'^[A-Za-z0-9._-]+$')
                                  message: must be a key of the Secret
                    allowCleartext:
                      description: Allows a token over `pulsar://` or `http://`, which show it to the network.
                      type: boolean
                profile:
                  default: Durable
                  description: "What topics and clients favour when a broker fails: keeping every record, or staying writable. Default: Durable."
                  type: string
                  enum:
                    - Durable
                    - Available
                topics:
                  description: The topics that this resource manages, whether it makes or finds them. It never deletes one. A topic that is read but not listed is used as it is.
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
                        description: If omitted, a topic that exists keeps its count, and a new topic that only Global event types read gets 1. Any other new topic needs it, except on Pulsar, where it is then not partitioned.
                        type: integer
                        minimum: 1
                        maximum: 10000
                      replicationFactor:
                        description: On Kafka, a change moves replicas between brokers; on Pulsar, it holds from the next ledger. If omitted, a topic that exists keeps its own and a new topic gets 3.
                        type: integer
                        minimum: 1
                        maximum: 32
                      config:
                        description: Topic settings, such as `retention.ms`, or on Pulsar topic policies. A key that is not declared, or no longer, keeps its value.
                        type: object
                        maxProperties: 128
                        additionalProperties:
                          x-kubernetes-preserve-unknown-fields: true
                      growth:
                        description: "What raising `partitions` does where it would reorder keys. A topic that was never written, or that only None event types read, grows without it. One that a Global event type reads without `key` never grows. `Ordered` is for Kafka only. Default: Refuse."
                        type: string
                        enum:
                          - Refuse
                          - Ordered
                          - Unordered
                      producerRefresh:
                        description: "For `growth: Ordered`: by when every producer has learned of new partitions, and delivered what it had in hand. Moved keys wait this long. With default settings, Java needs 7 minutes and librdkafka 10: the metadata refresh plus the delivery timeout. Exactly `6m`, the former default, is read as `11m`; write `360s` to mean six minutes. Default: 11m."
                        x-kubernetes-validations:
                          - rule: type(self) in [string] && [0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15].all(i, i >= size(self) || self.charAt(i) in ["0","1","2","3","4","5","6","7","8","9",".","+","h","m","s","u","n","µ","μ"]) && (self.endsWith('h') || self.endsWith('m') || self.endsWith('s')) && duration(self) >= duration('1s') && duration(self) <= duration('720h')
                            message: "must be a duration from 1s to 720h, with its unit: write 30s, 5m or 1h30m"
                        x-kubernetes-int-or-string: true
                eventTypes:
                  description: Each event type gets one consumer group and one workload.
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
                        description: In place of `topic`, for one workload that reads several. Not for Global.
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
                        description: "Global: one pod reads every record in order. PerKey: pods scale with lag, and each key stays in order. None: the same, for work without keys."
                      key:
                        description: Global only. Producers send every record of this type with this key. Needed if the topic has more than one partition.
                        type: string
                        maxLength: 1024
                        x-kubernetes-validations:
                          - rule: self.matches(r'^[^\s\p{Cc}]([^\p{Cc}]*[^\s\p{Cc}])?$')
                            message: must be one line, not empty, with no space at either end
                      accepts:
                        description: The values of the `event-type` header that it handles, or `['*']` for all; others are skipped. If omitted, it handles its own name, skips what the resource's other event types on the topic handle, and stops at any other.
                        minItems: 1
                        maxItems: 32
                        type: array
                        items:
                          type: string
                          maxLength: 128
                          x-kubernetes-validations:
                            - rule: self.matches(r'^[^\s\p{Cc},]([^\p{Cc},]*[^\s\p{Cc},])?$')
                              message: must be one value of the header, with no comma and no space at either end
                      groupId:
                        description: The consumer group; `<namespace>.<name>.<event type>` if omitted. Set it to carry on from an existing group's offsets.
                        type: string
                        maxLength: 255
                        x-kubernetes-validations:
                          - rule: self.matches(r'^[^\s\p{Cc}]([^\p{Cc}]*[^\s\p{Cc}])?$')
                            message: must be one line, not empty, with no space at either end
                      startFrom:
                        description: "Where a new group starts. It is committed before the first pod, and never moves an existing offset. Default: Earliest."
                        type: string
                        enum:
                          - Earliest
                          - Latest
                      readCommitted:
                        description: "States that the application reads with `isolation.level=read_committed`, which `growth: Ordered` needs and the operator cannot see. Default: false."
                        type: boolean
                      paused:
                        description: "Runs no pods. Offsets stay. Default: false."
                        type: boolean
                      failoverAfter:
                        description: Global only. Replaces a pod whose node has been silent this long, once the broker has dropped its member. A frozen process can then wake beside its successor. If omitted, a person must release the pod.
                        x-kubernetes-validations:
                          - rule: type(self) in [string] && [0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15].all(i, i >= size(self) || self.charAt(i) in ["0","1","2","3","4","5","6","7","8","9",".","+","h","m","s","u","n","µ","μ"]) && (self.endsWith('h') || self.endsWith('m') || self.endsWith('s')) && duration(self) >= duration('1s') && duration(self) <= duration('720h')
                            message: "must be a duration from 1s to 720h, with its unit: write 30s, 5m or 1h30m"
                        x-kubernetes-int-or-string: true
                      scaleTargetRef:
                        description: Scales a workload of yours, and makes none. It needs `groupId`. Not for Global.
                        type: object
                        required:
                          - name
                        properties:
                          apiVersion:
                            description: "The workload's API. Default: apps/v1."
                            type: string
                            maxLength: 253
                            x-kubernetes-validations:
                              - rule: self.matches(r'^([a-z0-9][a-z0-9.-]*/)?v[a-z0-9]+$')
                                message: must be a group and a version, such as apps/v1
                          kind:
                            description: "Any kind with the subresource `scale`. Default: Deployment."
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
                            description: Its name, in the resource's namespace.
                      workload:
                        description: Laid over `spec.workload`.
                        type: object
                        properties:
                          labels:
                            description: Labels, beside those of the operator.
                            type: object
                            maxProperties: 64
                            additionalProperties:
                              type: string
                          annotations:
                            description: Annotations, such as Reloader's.
                            type: object
                            maxProperties: 64
                            additionalProperties:
                              type: string
                      scaling:
                        description: How the number of pods follows lag. Global allows only `targetLag`.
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
                            description: "External leaves the number of pods to an HPA, and starts with `minReplicas`. Lag and order are still reported. Default: Lag."
                            type: string
                            enum:
                              - Lag
                              - External
                          minReplicas:
                            description: "The fewest pods. With 0, the event type sleeps while there is nothing to read. Default: 1."
                            type: integer
                            minimum: 0
                            maximum: 10000
                          maxReplicas:
                            description: The most pods. On Kafka, its default and its limit are the pods that can each be given a partition. On Pulsar, the default is 10 or the partition count, whichever is more.
                            type: integer
                            minimum: 1
                            maximum: 10000
                          targetLag:
                            description: "How long a record may wait before it is processed. For Global, it drives only status and alerts. Default: 30s."
                            x-kubernetes-validations:
                              - rule: type(self) in [string] && [0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15].all(i, i >= size(self) || self.charAt(i) in ["0","1","2","3","4","5","6","7","8","9",".","+","h","m","s","u","n","µ","μ"]) && (self.endsWith('h') || self.endsWith('m') || self.endsWith('s')) && duration(self) >= duration('1s') && duration(self) <= duration('720h')
                                message: "must be a duration from 1s to 720h, with its unit: write 30s, 5m or 1h30m"
                            x-kubernetes-int-or-string: true
                          scaleDownAfter:
                            description: "For applications that are slow to warm up: pods are removed only once fewer would have done for this long."
                            x-kubernetes-validations:
                              - rule: type(self) in [string] && [0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15].all(i, i >= size(self) || self.charAt(i) in ["0","1","2","3","4","5","6","7","8","9",".","+","h","m","s","u","n","µ","μ"]) && (self.endsWith('h') || self.endsWith('m') || self.endsWith('s')) && duration(self) >= duration('1s') && duration(self) <= duration('720h')
                                message: "must be a duration from 1s to 720h, with its unit: write 30s, 5m or 1h30m"
                            x-kubernetes-int-or-string: true
                          schedules:
                            description: "For peaks that you know of: windows with a higher `minReplicas`. Of those that are open, the highest counts."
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
                                  description: When it closes.
                                timeZone:
                                  description: "An IANA name, such as `Europe/Berlin`. Default: UTC."
                                  type: string
                                  maxLength: 64
                                minReplicas:
                                  type: integer
                                  minimum: 1
                                  maximum: 10000
                                  description: The fewest pods while it is open. `maxReplicas` and the partitions limit it.
                      template:
                        description: "Laid over `spec.template`: maps merge, lists of named items merge by name, and other lists are replaced."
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
                  description: An ordinary pod template. The consumer is the first container, or the one that the annotation `kubectl.kubernetes.io/default-container` names.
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
                  description: For each Deployment or StatefulSet. Keys under `orderedconsumers.io/` are left out.
                  type: object
                  properties:
                    labels:
                      description: Labels, beside those of the operator.
                      type: object
                      maxProperties: 64
                      additionalProperties:
                        type: string
                    annotations:
                      description: Annotations, such as Reloader's.
                      type: object
                      maxProperties: 64
                      additionalProperties:
                        type: string
                clientConfig:
                  description: Client settings laid over the profile's. Those that break order or hold a secret are refused.
                  type: object
                  properties:
                    java:
                      description: For `client.properties`.
                      type: object
                      maxProperties: 128
                      additionalProperties:
                        x-kubernetes-preserve-unknown-fields: true
                    librdkafka:
                      description: For `librdkafka.properties`.
                      type: object
                      maxProperties: 128
                      additionalProperties:
                        x-kubernetes-preserve-unknown-fields: true
            status:
              description: What the operator found. A figure that is unknown is absent.
              default: {}
              type: object
              properties:
                observedGeneration:
                  default: -1
                  description: "The generation that this status speaks of. Default: -1."
                  type: integer
                conditions:
                  description: "Ready: all is as declared. Reconciling: the operator is working or waiting. Stalled: a person must act. Ordered: no record is known to be lost or out of order."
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
                        description: Whether it holds.
                      reason:
                        type: string
                        description: The cause, in one word.
                      message:
                        type: string
                        description: The cause and, if there is one, the cure.
                      observedGeneration:
                        type: integer
                        description: The generation that it speaks of.
                      lastTransitionTime:
                        type: string
                        format: date-time
                        description: When `status` last changed.
                firstSeenTime:
                  description: When the operator first served it. It ranks resources that were created in one second.
                  type: string
                  format: date-time
                clusterId:
                  description: The id of the cluster that was last reached.
                  type: string
                servers:
                  description: Where it was reached. Another cluster in its place means lost data.
                  type: string
                connection:
                  description: The `kafka` or `pulsar` field that reached it, as JSON.
                  type: string
                pods:
                  description: Ready and wanted pods over all event types, as `3/4`.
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
                        description: The partitions that it has.
                        type: integer
                      replicationFactor:
                        description: The replicas of its least replicated partition.
                        type: integer
                      id:
                        description: The broker's id for it. That of a lost topic stays until the loss is accepted.
                        type: string
                      createdId:
                        description: Its id, if this resource created it, and so may make it keep less without a login.
                        type: string
                      acceptedPartitions:
                        description: The count that the spec last agreed with, or that it had when it was found.
                        type: integer
                      reportedPartitions:
                        description: A count that someone else gave it, and that setting `partitions` accepts.
                        type: integer
                      groups:
                        description: "On Pulsar: the subscriptions of present and former event types."
                        type: array
                        items:
                          type: string
                      leftBehind:
                        description: Those of them that nothing reads any more. Their backlog grows until they are deleted.
                        type: array
                        items:
                          type: string
                      contestedUntil:
                        description: Until when the operator leaves its config to another controller that keeps reverting it.
                        type: string
                        format: date-time
                      growth:
                        description: Present while the topic grows in order.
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
                            description: How far it has come.
                          from:
                            type: integer
                            description: The partitions before.
                          to:
                            type: integer
                            description: The partitions after.
                          groups:
                            type: array
                            description: The consumer groups whose order it keeps.
                            items:
                              type: string
                          stopped:
                            description: "While pausing: the consumers were seen to have stopped in time."
                            type: boolean
                          starts:
                            description: Where each old partition ended before the new ones were added.
                            type: array
                            items:
                              type: integer
                          refreshedTime:
                            description: By when all producers use the new partitions.
                            type: string
                            format: date-time
                          heldUntil:
                            description: When the hold on the new partitions runs out.
                            type: string
                            format: date-time
                          renewTime:
                            description: When the consumers stop for the hold to be renewed.
                            type: string
                            format: date-time
                          marks:
                            description: The offset to which each old partition must be consumed.
                            type: array
                            items:
                              type: integer
                          abandonTime:
                            description: Until when it waits for a group that no event type names any more.
                            type: string
                            format: date-time
                          drained:
                            description: The consumers finished the old partitions before the hold ended.
                            type: boolean
                          parked:
                            description: The groups' offsets on the new partitions are past unread records, and must be put back.
                            type: boolean
                          lapsed:
                            description: Consumers may have read the new partitions too early.
                            type: boolean
                      history:
                        description: Present once the topic has begun to grow.
                        type: object
                        required:
                          - topicId
                          - serial
                        properties:
                          topicId:
                            type: string
                            description: The id of the topic that it speaks of.
                          serial:
                            type: integer
                            description: Rises with each step, so that the newest copy is known.
                          boundary:
                            description: The last time that the topic gained partitions.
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
                                description: The partitions before.
                              to:
                                type: integer
                                description: The partitions after.
                              marks:
                                type: array
                                description: In each old partition, the offset below which records were placed by the old count.
                                items:
                                  type: integer
                              groups:
                                type: array
                                description: The consumer groups that read the topic then.
                                items:
                                  type: string
                              time:
                                type: string
                                format: date-time
                                description: When it was recorded.
                              ordered:
                                type: boolean
                                description: Whether those were held back until they had finished the old partitions.
                              overlappingKeys:
                                description: How many keys were written to an old and a new partition at once.
                                type: integer
                          earlier:
                            description: The times before that, oldest first.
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
                                  description: The partitions before.
                                to:
                                  type: integer
                                  description: The partitions after.
                                marks:
                                  type: array
                                  description: In each old partition, the offset below which records were placed by the old count.
                                  items:
                                    type: integer
                                groups:
                                  type: array
                                  description: The consumer groups that read the topic then.
                                  items:
                                    type: string
                                time:
                                  type: string
                                  format: date-time
                                  description: When it was recorded.
                                ordered:
                                  type: boolean
                                  description: Whether those were held back until they had finished the old partitions.
                                overlappingKeys:
                                  description: How many keys were written to an old and a new partition at once.
                                  type: integer
                      throttledBrokers:
                        description: "Present during a change of replication: the brokers whose throttle the operator must lift after it."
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
                        description: Its consumer group.
                      workload:
                        description: Its workload, as `Deployment/name`.
                        type: string
                      replicas:
                        type: integer
                        description: The pods that its workload asks for.
                      sizeReason:
                        description: Why that number was chosen, at the time.
                        type: string
                      readyReplicas:
                        type: integer
                        description: The pods that are ready.
                      lag:
                        description: Records that the group has not committed yet.
                        type: integer
                      lagSeconds:
                        description: How long the oldest of them has waited. Absent while paused.
                        type: integer
                      capacity:
                        description: "Records that one pod can process in a second: as measured, or else at least."
                        type: number
                      learned:
                        description: What the scaler has learned, for the next run of the operator.
                        type: object
                        properties:
                          consumerCapacity:
                            description: Records that one consumer processes in a second, as measured.
                            type: number
                          consumersPerPod:
                            description: The members that each pod has in the group.
                            type: integer
                            minimum: 1
                          startSeconds:
                            description: How long a new pod takes to join the group.
                            type: number
                          pauseSeconds:
                            description: How long a change of size pauses the group.
                            type: number
                          drift:
                            description: By how many records a second the load may rise while a pod starts.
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
                                  description: When it began, in seconds since 1970.
                                rate:
                                  type: number
                                  description: The most records that arrived in a second.
                                records:
                                  type: number
                                  description: The records that arrived in all.
                      partition:
                        description: "For Global: the partition of its records, by the Java client's partitioner."
                        type: integer
                      reason:
                        type: string
                        description: Its state, in one word.
                      message:
                        type: string
                        description: Its state, in a sentence.
                      reads:
                        description: What its pods read. It differs from the spec during a hand-over.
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
                            description: The topics.
                            items:
                              type: string
                          ordering:
                            type: string
                            enum:
                              - Global
                              - PerKey
                              - None
                            description: The ordering.
                          key:
                            description: The key of a Global event type.
                            type: string
                          accepts:
                            description: The values of the `event-type` header that it handles.
                            type: array
                            items:
                              type: string
                      handOver:
                        description: Present while a change of what it reads is under way, or held.
                        type: object
                        required:
                          - to
                          - startTime
                          - marks
                        properties:
                          to:
                            type: string
                            description: A digest of what the spec asks it to read.
                          startTime:
                            type: string
                            format: date-time
                            description: When the operator saw the edit.
                          marks:
                            type: array
                            description: Where the topics ended then.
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
                                  description: Its id, or nothing if it did not exist yet.
                                offsets:
                                  type: array
                                  description: An offset for each partition, or -1 for none.
                                  items:
                                    type: integer
                          connection:
                            description: "For a change of cluster: how the old one was reached, as JSON."
                            type: string
                          oldKeyWaits:
                            description: "For a change of key or ordering: records with an old key were unread."
                            type: boolean
                      startAt:
                        description: "After a hand-over, until the new workload is made: the first record that is due. `startFrom: Latest` starts there."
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
                              description: Its id, or nothing if it did not exist yet.
                            offsets:
                              type: array
                              description: An offset for each partition, or -1 for none.
                              items:
                                type: integer
                            unset:
                              description: The group had no offsets on the topic, so any that lie further on skip records.
                              type: boolean
                            formerGroup:
                              description: The group that read the topic before. What it has committed is not due.
                              type: string
                      retired:
                        description: What it used to read, where no more records should arrive.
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
                              description: Its id, or nothing if it did not exist yet.
                            offsets:
                              type: array
                              description: An offset for each partition, or -1 for none.
                              items:
                                type: integer
                            group:
                              type: string
                              description: The consumer group that read it.
                            key:
                              description: "After a change of key: the old one, which is all that is watched."
                              type: string
                            until:
                              type: string
                              format: date-time
                              description: When the operator stops watching it.
                      stoppedAt:
                        description: "While it has no pods: the group's offsets when they stopped."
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
                              description: Its id, or nothing if it did not exist yet.
                            offsets:
                              type: array
                              description: An offset for each partition, or -1 for none.
                              items:
                                type: integer
                      movedBy:
                        description: The id of the incident in which someone has moved them forward.
                        type: string
                      rewindTime:
                        description: When someone last moved those offsets back.
                        type: string
                        format: date-time
                      cleared:
                        description: Partitions whose oldest record is past the committed offset.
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
                              description: The partition.
                            offset:
                              type: integer
                              description: What was deleted below this offset has been counted.
                incidents:
                  description: Harm that stays reported until a person accepts it.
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
                        description: What accepts it, in the annotation `orderedconsumers.io/accept-data-loss`.
                      reason:
                        type: string
                        description: The kind of harm, in one word.
                      eventType:
                        type: string
                        description: The event type that it befell.
                      records:
                        type: integer
                        description: How many records it concerns, at most.
                      message:
                        type: string
                        description: What happened.
                      time:
                        type: string
                        format: date-time
                        description: When its size was last counted.
                accepted:
                  description: The ids that were last accepted, so that the annotation may change.
                  type: array
                  items:
                    type: string
