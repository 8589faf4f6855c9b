# All that odh's kubernetes runtime needs, in one namespace:
#
#   kubectl -n agents apply -f kubernetes-role.yaml
#   kubectl -n agents create rolebinding odh --role=odh --user=alice
#
# Whoever can make a StatefulSet can mount any Secret of its namespace, and pods/exec reaches every
# pod there. So give odh a namespace that holds nothing else.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: odh
rules:
  # An environment. It has one replica, or none while it is stopped.
  - apiGroups: [apps]
    resources: [statefulsets]
    verbs: [create, get, list, patch, delete]
  # Its state.
  - apiGroups: [""]
    resources: [pods]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [pods/log]
    verbs: [get]
  # Commands, terminals and ports. A WebSocket needs `get`, and from Kubernetes 1.35 `create` too.
  - apiGroups: [""]
    resources: [pods/exec]
    verbs: [get, create]
  # Its files.
  - apiGroups: [""]
    resources: [persistentvolumeclaims]
    verbs: [create, get, delete]
  # Its variables, and the program that prepares its volume. Neither is ever read back.
  - apiGroups: [""]
    resources: [secrets, configmaps]
    verbs: [create, delete]
  # Why it does not start.
  - apiGroups: [""]
    resources: [events]
    verbs: [list]
